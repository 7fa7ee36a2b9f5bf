"""Which moves look good: two small networks over patterns, for the priors and for the playouts."""
