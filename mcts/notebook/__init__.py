"""How a position, an analysis and a tree show in Jupyter. It knows them only by what it reads of them."""
