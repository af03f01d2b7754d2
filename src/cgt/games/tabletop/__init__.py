"""Games that people play, which end in a win, a draw or a score, such as Connect Four."""
