"""Impartial games on boards, graphs and rows of coins.

Both players have the same moves, and the last to move wins. Each file has one game or family, with
its formula if one is known.
"""
