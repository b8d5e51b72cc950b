"""numba's cache on disk, made safe: whatever is wrong with its files, the code is compiled again.

numba itself raises on a file that was cut short, at every start, and would run machine code that was garbled.
"""

import pickle
import re
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        data = dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, data = stored
        if zlib.crc32(data) != checksum:
            raise pickle.UnpicklingError("the compiled code is damaged")
        return super().rebuild(context, pickle.loads(data))


class SelfRepairingCache(FunctionCache):
    _impl_class = _Checksummed

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Without the release that ends macOS's target triple, or shipped code would serve that release alone."""
        _, (triple, *processor), digests = super()._index_key(signature, codegen)
        return signature, (re.sub(r"(darwin|macosx)[\d.]+", r"\1", triple), *processor), digests

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(signature, compiled)
