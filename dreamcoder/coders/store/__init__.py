"""Models on disk: folders, manifests, downloads and the cache."""
