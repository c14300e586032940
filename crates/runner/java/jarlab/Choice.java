package jarlab;

import java.util.List;

/**
 * Which tests of a class to run.
 *
 * @param included tag expressions for the JUnit Platform, or the names of category classes for JUnit 4
 * @param done the {@link TestName#place}s of the tests that ran before the class had to be started again, and whole
 *     methods to leave out, as {@code class#name}
 */
record Choice(List<String> included, List<String> excluded, List<String> done) {
    static final Choice ALL = of("", "", "");

    /** Each has one item to a line. */
    static Choice of(String included, String excluded, String done) {
        return new Choice(lines(included), lines(excluded), lines(done));
    }

    boolean isDone(String className, String method) {
        return !done.isEmpty() && done.contains(className + "#" + method);
    }

    boolean isDone(TestName test) {
        return isDone(test.className(), test.method()) || done.contains(test.place());
    }

    private static List<String> lines(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\n"));
    }
}
