package jarlab;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;

/**
 * Warms the test frameworks up, asks the host for one class, and runs it. The host takes its checkpoint at that question.
 *
 * <p>Arguments: the frameworks on the class path, of {@code junit4}, {@code platform} and {@code testng}; the topics of
 * {@link LibraryWarmUp}; {@code judging} if the tests are to fail many times over, so that failures have to be cheap; and {@code cold} to start them only after the question.
 */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        String zone = System.getProperty("user.timezone");
        if (!zone.equals("UTC") && TimeZone.getTimeZone(zone).getID().equals("GMT") && !zone.equals("GMT")) {
            Host.call("refuse", "Java knows no time zone \"" + zone + "\". Name one such as Europe/Paris or GMT+02:00.");
        }
        List<String> available = Arrays.asList(arguments);
        boolean isJudging = available.contains("judging");
        boolean isCold = available.contains("cold");
        List<Framework> frameworks = isCold ? List.of() : start(available);
        for (Framework framework : frameworks) {
            framework.warmUp(new Reporter(isJudging));
        }
        if (!isCold) {
            LibraryWarmUp.run(available);
        }

        String[] job = Host.call("next");
        String name = job[1];
        Reporter reporter = new Reporter(isJudging);
        try {
            Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
            if (job[0].equals("program")) {
                runProgram(type, reporter);
            } else {
                for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                    // Names a missing class of a signature, which the platform would report as text alone.
                    owner.getDeclaredMethods();
                }
                Choice choice = Choice.of(job[2], job[3], job[4]);
                for (Framework framework : isCold ? start(available) : frameworks) {
                    if (framework instanceof TestNg == job[0].equals("testng")) {
                        framework.run(type, choice, reporter);
                    }
                }
            }
        } catch (Throwable failure) {
            reporter.failed(TestName.ofFailedGroup(name, failure), failure);
        }
        Host.call("done");
    }

    static List<Framework> start(List<String> available) {
        List<Framework> frameworks = new ArrayList<>();
        if (available.contains("junit4")) {
            frameworks.add(new JUnit4());
        }
        if (available.contains("platform")) {
            frameworks.add(new Platform());
        }
        if (available.contains("testng")) {
            frameworks.add(new TestNg());
        }
        return frameworks;
    }

    private static void runProgram(Class<?> type, Reporter reporter) {
        TestName test = new TestName(type.getName(), "main", "", "main", "");
        reporter.started(test);
        try {
            Method main = findMain(type);
            main.setAccessible(true);
            Object receiver = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                var constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
            awaitOtherThreads();
            reporter.passed(test);
        } catch (InvocationTargetException thrown) {
            reporter.failed(test, thrown.getCause());
        } catch (ReflectiveOperationException | InterruptedException failure) {
            reporter.failed(test, failure);
        }
    }

    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Method method : owner.getDeclaredMethods()) {
                    if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)) {
                        return method;
                    }
                }
            }
        }
        throw new NoSuchMethodException(type.getName() + " has no main method");
    }

    /** A program ends with its last thread that is no daemon. */
    private static void awaitOtherThreads() throws InterruptedException {
        for (boolean mayHaveStartedMore = true; mayHaveStartedMore; ) {
            mayHaveStartedMore = false;
            Thread[] threads = new Thread[Thread.activeCount()];
            for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
                if (thread != Thread.currentThread() && !thread.isDaemon()) {
                    thread.join();
                    mayHaveStartedMore = true;
                }
            }
        }
    }
}
