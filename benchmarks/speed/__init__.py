"""Each stage against its fastest peer. The module of each topic has `races() -> Iterator[Race]`."""
