"""The Go Text Protocol as Hex programs speak it: `client` drives other engines, and `server` offers ours."""
