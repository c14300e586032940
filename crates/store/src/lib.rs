//! What outlives the page: the documents of a project, its file, and the result cache.
