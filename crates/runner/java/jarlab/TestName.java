package jarlab;

import java.util.ArrayList;
import java.util.List;

/**
 * @param variant what tells the invocations and overloads of one method apart, such as {@code (int)[2]}
 * @param title the name that the framework would show
 * @param place what the framework knows the test by, on one line; empty if it knows no such test
 */
record TestName(String className, String method, String variant, String title, String place) {
    /** For a failure outside every test: it is named after the outermost method in its trace that the class has. */
    static TestName ofFailedGroup(String className, Throwable failure) {
        String method = "initializationError";
        List<String> owners = lineage(className);
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (owners.contains(frame.getClassName())) {
                method = frame.getMethodName();
            }
        }
        return new TestName(className, method, "", method, "");
    }

    /** Without the classes of JUnit 3, which call the test's methods. */
    private static List<String> lineage(String className) {
        List<String> names = new ArrayList<>(List.of(className));
        try {
            Class<?> type = Class.forName(className, false, ClassLoader.getSystemClassLoader()).getSuperclass();
            for (; type != null && !type.getName().startsWith("junit.") && type != Object.class; type = type.getSuperclass()) {
                names.add(type.getName());
            }
        } catch (ClassNotFoundException | LinkageError unloadable) {
            // That may be the very failure.
        }
        return names;
    }
}
