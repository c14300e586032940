package jarlab;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Tells the host what becomes of each test. Before the host has asked for a class, it does not listen.
 *
 * @param isJudging keeps traces short, and has a set-up that fails reported before the tests that fail with it
 */
record Reporter(boolean isJudging) {
    private static final int MAX_CAUSES = 50;
    private static final int FRAMES_WHEN_JUDGING = 8;

    void started(TestName test) {
        send("started", test, "", "", "");
    }

    void passed(TestName test) {
        send("passed", test, "", "", "");
    }

    void skipped(TestName test, String reason) {
        send("skipped", test, reason, "", "");
    }

    void failed(TestName test, Throwable failure) {
        StringWriter trace = new StringWriter();
        String message = failure.getClass().getName();
        String obstacle = "";
        try {
            message = failure.toString();
            obstacle = obstacle(failure);
            if (isJudging) {
                writeTopFrames(failure, trace);
            } else {
                failure.printStackTrace(new PrintWriter(trace));
            }
        } catch (Throwable unprintable) {
            // The failure's own methods are the test's code, and may fail too.
        }
        send("failed", test, message, trace.toString(), obstacle);
    }

    /** From below the assertions down to where the framework called the test. */
    private static void writeTopFrames(Throwable failure, StringWriter trace) {
        int written = 0;
        for (StackTraceElement frame : failure.getStackTrace()) {
            String owner = frame.getClassName();
            boolean isFramework = owner.startsWith("org.junit.") || owner.startsWith("junit.") || owner.startsWith("jdk.internal.reflect.");
            if (isFramework && written > 0 || written == FRAMES_WHEN_JUDGING) {
                return;
            }
            if (!isFramework) {
                trace.append("\tat ").append(frame.toString()).append('\n');
                written++;
            }
        }
    }

    /** A cause that lies with this machine or with what was opened, and not with the code under test. */
    private static String obstacle(Throwable failure) {
        List<Throwable> causes = new ArrayList<>(List.of(failure));
        for (int index = 0; index < Math.min(causes.size(), MAX_CAUSES); index++) {
            Throwable cause = causes.get(index);
            if (cause.getCause() != null) {
                causes.add(cause.getCause());
            }
            Collections.addAll(causes, cause.getSuppressed());
            if (cause.getClass().getName().equals("java.lang.JarlabAbort")) {
                return "abort";
            }
            if (cause instanceof OutOfMemoryError && isThrownByMachine(cause)) {
                return "memory";
            }
            boolean isLinkage = cause instanceof NoClassDefFoundError || cause instanceof TypeNotPresentException;
            if (isLinkage && cause.getCause() instanceof ClassNotFoundException missing) {
                return "class " + missing.getMessage();
            }
            if (cause instanceof UnsatisfiedLinkError && isFromLibrary(cause)) {
                return "jni";
            }
            if (cause instanceof IOException && String.valueOf(cause.getMessage()).endsWith("No space left on device") && isFromLibrary(cause)) {
                return "disk";
            }
            if (cause instanceof UnknownHostException && isFromLibrary(cause)) {
                return "host";
            }
            if (cause.getClass().getName().startsWith("org.mockito.") && needsInlineMocks(cause.getMessage())) {
                return "mock";
            }
        }
        return "";
    }

    private static boolean isThrownByMachine(Throwable error) {
        String message = String.valueOf(error.getMessage());
        return message.equals("Java heap space") || message.contains("direct buffer memory");
    }

    private static boolean isFromLibrary(Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        return trace.length > 0 && trace[0].getClassName().matches("(java|sun)\\..*");
    }

    private static boolean needsInlineMocks(String message) {
        return message != null
                && (message.contains("does not support the creation of") || message.contains("Mockito cannot mock/spy because"));
    }

    private static void send(String event, TestName test, String message, String trace, String obstacle) {
        System.out.flush();
        System.err.flush();
        Host.call(event, test.className(), test.method(), test.variant(), test.title(), message, trace, obstacle, test.place());
    }
}
