"""The LVQ family as the pipeline's classifier: prototypes in feature space, of which the nearest decides."""
