"""What all machine code needs: compiling, caching, loading, threads and large arrays."""
