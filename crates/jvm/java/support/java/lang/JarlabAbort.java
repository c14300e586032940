package java.lang;

/** Thrown when the host stops what a thread is doing. Most {@code catch} clauses do not see it. */
final class JarlabAbort extends Error {
    private static final long serialVersionUID = 1;

    JarlabAbort() {}
}
