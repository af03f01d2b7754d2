"""Games that people play, which end in a win, a draw or a score, such as Connect Four.

Each file has one game. Those with a score are for :func:`cgt.margin`, and the others for
:func:`cgt.solve`.
"""
