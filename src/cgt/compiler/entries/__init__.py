"""The functions that engines call.

``expansion`` makes the successors of a batch of positions, in the one format that every engine
reads. ``grundy_table`` fills a dense table of Grundy values. ``program`` repeats the passes over
the rules until they settle, and holds the result.
"""
