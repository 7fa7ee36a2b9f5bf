"""Games that were written without this library in mind: plain Python classes, and OpenSpiel's."""
