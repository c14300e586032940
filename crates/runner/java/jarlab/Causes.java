package jarlab;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds why a test may have failed through no fault of the code under test. {@code obstacles.rs} has the words for each cause. */
final class Causes {
    private static final int MAX_CAUSES = 50;
    /** Each line has a package of the JDK that is not here, a space, and its module. */
    private static final String ABSENT_PACKAGES = "absent-packages.txt";
    /** The machine's words for a table of its own that is full, and what that holds. */
    private static final List<Map.Entry<String, String>> CAPACITIES = List.of(
            Map.entry("Metaspace", "classes"),
            Map.entry("Too many interned strings", "interned strings"),
            Map.entry("Too many open compression streams", "open compression streams"),
            Map.entry("Too many open files", "open files or sockets"),
            Map.entry("unable to create native thread", "threads"));

    /** The methods that an obstacle has cut short, each with that obstacle. They may have left their work half done. */
    private static final Map<String, String> INTERRUPTED = new HashMap<>();

    private Causes() {}

    /** Empty if it finds none. */
    static String of(TestName test, Throwable failure) {
        List<Throwable> chain = chain(failure);
        for (Throwable cause : chain) {
            String obstacle = obstacle(cause);
            if (!obstacle.isEmpty()) {
                chain.forEach(link -> noteInterrupted(link, obstacle));
                return obstacle;
            }
        }
        // What another thread threw has no frame of the test that waited for it.
        boolean isWithinTest = !INTERRUPTED.isEmpty() && chain.stream().flatMap(link -> Stream.of(link.getStackTrace()))
                .anyMatch(frame -> isOf(test, frame));
        for (Throwable cause : chain) {
            String found = aftermath(test, cause, isWithinTest);
            found = found.isEmpty() ? changeOfJava(cause) : found;
            if (!found.isEmpty()) {
                return found;
            }
        }
        return "";
    }

    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> causes = new ArrayList<>(List.of(failure));
        for (int index = 0; index < causes.size() && causes.size() < MAX_CAUSES; index++) {
            Throwable cause = causes.get(index);
            if (cause.getCause() != null) {
                causes.add(cause.getCause());
            }
            Collections.addAll(causes, cause.getSuppressed());
        }
        return causes;
    }

    /** A cause that lies with this machine or with what was opened. */
    private static String obstacle(Throwable cause) {
        if (cause.getClass().getName().equals("java.lang.JarlabAbort")) {
            return "abort";
        }
        if (cause instanceof OutOfMemoryError && thrower(cause).matches("java.nio.Bits.reserveMemory|jdk.internal.misc.Unsafe.allocateMemory")) {
            return "direct-memory";
        }
        if (cause instanceof OutOfMemoryError && isThrownByMachine(cause)) {
            return "memory";
        }
        if ((cause instanceof OutOfMemoryError || cause instanceof IOException) && isFromLibrary(cause)) {
            for (Map.Entry<String, String> capacity : CAPACITIES) {
                if (String.valueOf(cause.getMessage()).contains(capacity.getKey())) {
                    return "capacity " + capacity.getValue();
                }
            }
        }
        boolean isLinkage = cause instanceof NoClassDefFoundError || cause instanceof TypeNotPresentException;
        if ((isLinkage ? cause.getCause() : cause) instanceof ClassNotFoundException missing) {
            String module = absentModuleOf(String.valueOf(missing.getMessage()));
            if (isLinkage || !module.isEmpty()) {
                return module.isEmpty() ? "class " + missing.getMessage() : "module " + module;
            }
        }
        if (cause.getClass().getName().equals("java.awt.HeadlessException")) {
            return "display";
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
        if (cause instanceof UnsupportedOperationException || cause instanceof SecurityException) {
            return switch (thrower(cause)) {
                case "java.lang.System.setSecurityManager", "java.security.Policy.setPolicy",
                        "java.security.AccessController.checkPermission" -> "security-manager";
                default -> "";
            };
        }
        return "";
    }

    private static String absentModuleOf(String className) {
        String start = className.substring(0, Math.max(className.lastIndexOf('.'), 0)) + " ";
        try {
            for (String line : Files.readAllLines(Path.of(System.getProperty("java.home"), ABSENT_PACKAGES))) {
                if (line.startsWith(start)) {
                    return line.substring(start.length());
                }
            }
        } catch (IOException absent) {
            // This driver also runs on HotSpot, for comparisons.
        }
        return "";
    }

    private static void noteInterrupted(Throwable link, String obstacle) {
        for (StackTraceElement frame : link.getStackTrace()) {
            if (!isOfJdk(frame) && !Reporter.isOfFramework(frame)) {
                INTERRUPTED.put(nameOf(frame), obstacle);
            }
        }
    }

    /**
     * A method that was cut short earlier throws now, and either does so before or after the test's own method, or says
     * that its state is wrong. A cache of application contexts that remembers a failed start does both.
     */
    private static String aftermath(TestName test, Throwable cause, boolean isWithinTest) {
        if (INTERRUPTED.isEmpty() || cause instanceof AssertionError) {
            return "";
        }
        List<StackTraceElement> frames = List.of(cause.getStackTrace()).stream().filter(frame -> !isOfJdk(frame)).toList();
        if (frames.isEmpty() || frames.get(0).getMethodName().equals(test.method())) {
            return "";
        }
        String obstacle = INTERRUPTED.get(nameOf(frames.get(0)));
        return obstacle != null && (!isWithinTest || cause instanceof IllegalStateException) ? "after " + obstacle : "";
    }

    /** What Java does otherwise than it once did. */
    private static String changeOfJava(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        if ((cause instanceof NoSuchMethodError || cause instanceof NoSuchFieldError) && namesJdkClass(message)
                || cause instanceof UnsupportedOperationException && thrower(cause).matches("java.lang.Thread.stop|javax.security.auth.Subject.getSubject")) {
            return "changed api";
        }
        if (cause instanceof ClassCastException && message.contains("AppClassLoader") && message.contains("URLClassLoader")) {
            return "changed loader";
        }
        if (refusesClassFiles(cause, message)) {
            return "changed class-files";
        }
        // CLDR has these spaces where earlier data had plain ones.
        if (message.indexOf('\u202f') >= 0) {
            return "changed narrow-space";
        }
        return message.indexOf('\u00a0') >= 0 ? "changed locale-data" : "";
    }

    /** The member's own class stands last before its name, after a return type or the words of the machine. */
    private static boolean namesJdkClass(String message) {
        return message.split("\\(")[0].matches("(.*[ '])?(java|javax|jdk|sun)\\.[\\w.$]+|Class (java|javax|jdk|sun)\\..*");
    }

    /** ASM is shaded into many libraries, and its early versions refuse without a word. */
    private static boolean refusesClassFiles(Throwable cause, String message) {
        return cause instanceof IllegalArgumentException
                && (message.contains("class file major version") || message.contains("is not supported by the current version")
                        || message.startsWith("Unknown Java version") || thrower(cause).endsWith(".ClassReader.<init>"));
    }

    private static String thrower(Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        return trace.length > 0 ? nameOf(trace[0]) : "";
    }

    private static String nameOf(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName();
    }

    private static boolean isOf(TestName test, StackTraceElement frame) {
        String name = frame.getMethodName();
        return !isOfJdk(frame) && (name.equals(test.method()) || name.startsWith("lambda$" + test.method() + "$"));
    }

    private static boolean isOfJdk(StackTraceElement frame) {
        return frame.getModuleName() != null;
    }

    private static boolean isThrownByMachine(Throwable error) {
        String message = String.valueOf(error.getMessage());
        return message.equals("Java heap space");
    }

    private static boolean isFromLibrary(Throwable failure) {
        return thrower(failure).matches("(java|sun)\\..*");
    }
}
