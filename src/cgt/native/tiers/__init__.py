"""Solving a game in shards, one tier at a time. A game without tiers is one tier.

A *run* is a sorted array of keys, and a tier is a list of runs that follow each other: its
*shards*. Going ``forward``, each tier's moves are gathered into the later ones. Going ``backward``,
its moves are made again and looked up there, so no edges are kept. A tier that has moves within it
takes many *rounds* each way; ``cycles`` has those of the way back.

The work is done by ``tasks``, which are pure functions of arrays that never change. So ``workers``
can run them on threads or on a cluster, and their results can stay in memory or go to ``files``.
``moves`` runs the rules for a task, and ``shards`` cuts and merges runs. The ``ledger`` has what is
done so far, and writes it to the journal of a ``folder``. ``site`` has all else that the steps
share, ``sweep`` puts them in order, and ``layer`` answers from the result.
"""
