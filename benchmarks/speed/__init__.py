"""Each stage against its fastest peer. Every module here has `races() -> Iterator[Race]`."""
