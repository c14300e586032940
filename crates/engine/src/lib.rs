//! The one door to the analyses, for the page and the command line.
