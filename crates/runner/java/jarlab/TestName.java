package jarlab;

/**
 * @param variant what tells the invocations and overloads of one method apart, such as {@code (int)[2]}
 * @param title the name that the framework would show
 * @param place what the framework knows the test by, on one line; empty if it knows no such test
 */
record TestName(String className, String method, String variant, String title, String place) {
    /** For a failure outside every test: it is named after the outermost method of the class in its trace. */
    static TestName ofFailedGroup(String className, Throwable failure) {
        String method = "initializationError";
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getClassName().equals(className)) {
                method = frame.getMethodName();
            }
        }
        return new TestName(className, method, "", method, "");
    }
}
