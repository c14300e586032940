package jarlab;

interface Framework {
    /** Runs a small test of our own, so that the checkpoint has the framework loaded and linked. */
    void warmUp(Reporter reporter);

    /** Does nothing if the class holds none of this framework's tests. */
    void run(Class<?> type, Choice choice, Reporter reporter);
}
