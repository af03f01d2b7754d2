"""What a compiled solve may use."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import attrs

from cgt.native.runtime.threads import every_core


@attrs.frozen
class Resources:
    """The threads, the folder, the Dask client and the size of shard that a solve was given."""

    threads: int | None = None
    workdir: Path | None = None
    client: Any = None
    shard_size: int | None = None

    @property
    def cores(self) -> int:
        return self.threads or every_core()

    @property
    def needs_shards(self) -> bool:
        return self.workdir is not None or self.client is not None
