//! Opens archives and folders as classes, resources and sources.
