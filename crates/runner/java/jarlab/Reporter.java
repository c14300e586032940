package jarlab;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the host what becomes of each test. Before the host has asked for a class, it does not listen.
 *
 * @param isJudging keeps traces short, and has a set-up that fails reported before the tests that fail with it
 */
record Reporter(boolean isJudging) {
    private static final String[] FRAMEWORKS = {"org.junit.", "junit.", "org.testng.", "jdk.internal.reflect."};
    private static final int FRAMES_WHEN_JUDGING = 8;

    void started(TestName test) {
        send("started", test, "", "", "");
    }

    /** For a test whose set-up began before its framework told which test it was for. */
    void renamed(TestName test) {
        send("renamed", test, "", "", "");
    }

    /** The methods, as {@code class#name}, without which the test that ends next cannot run. */
    void dependsOn(List<String> methods) {
        List<String> message = new ArrayList<>(methods);
        message.add(0, "depends-on");
        Host.call(message.toArray(new String[0]));
    }

    void passed(TestName test) {
        send("passed", test, "", "", "");
    }

    void skipped(TestName test, String reason) {
        send("skipped", test, reason, "", "");
    }

    /** For the sake of a failure, unless that is null. */
    void skipped(TestName test, String reason, Throwable failure) {
        send("skipped", test, reason, "", failure == null ? "" : Causes.of(test, failure));
    }

    void failed(TestName test, Throwable failure) {
        StringWriter trace = new StringWriter();
        String message = failure.getClass().getName();
        String obstacle = "";
        try {
            message = failure.toString();
            obstacle = Causes.of(test, failure);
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
            boolean isFramework = isOfFramework(frame);
            if (isFramework && written > 0 || written == FRAMES_WHEN_JUDGING) {
                return;
            }
            if (!isFramework) {
                trace.append("\tat ").append(frame.toString()).append('\n');
                written++;
            }
        }
    }

    static boolean isOfFramework(StackTraceElement frame) {
        for (String prefix : FRAMEWORKS) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** A test may have left null or a broken stream there, and the later tests still have to be reported. */
    private static void flush(PrintStream stream) {
        try {
            stream.flush();
        } catch (RuntimeException broken) {
            return;
        }
    }

    private static void send(String event, TestName test, String message, String trace, String obstacle) {
        flush(System.out);
        flush(System.err);
        Host.call(event, test.className(), test.method(), test.variant(), test.title(), message, trace, obstacle, test.place());
    }
}
