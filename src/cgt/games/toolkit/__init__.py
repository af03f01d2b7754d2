"""What games are built from: base classes, bitboards, graphs and checks of input."""
