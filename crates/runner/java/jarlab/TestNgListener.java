package jarlab;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.testng.IConfigurationListener;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.SkipException;

/**
 * Reports TestNG's tests as JUnit's are reported: a test lasts from its first {@code @BeforeMethod} to its last
 * {@code @AfterMethod}, and fails with a set-up that it needed. It implements every method that TestNG 6 calls.
 */
final class TestNgListener implements ITestListener, IInvokedMethodListener, IConfigurationListener {
    private static final String PASSED_OVER = "It has had its turn.";

    private final TestNgPlan plan;
    private final Reporter reporter;
    private final TestNgNames names;
    private final boolean namesParts;

    /** One, unless a method has a pool of threads. Tests that overlap are reported together, and the first has the profile. */
    private final List<Invocation> running = new ArrayList<>();
    private final List<Invocation> ended = new ArrayList<>();
    private boolean isHostWaiting;

    /** The places of the tests that ran before the class was started again, until they have come by once more. */
    private final Set<String> replayed = new HashSet<>();
    /** The methods that did not pass, each with its failure or with null. */
    private final Map<String, Throwable> unmet = new HashMap<>();
    private final List<Throwable> setUpFailures = new ArrayList<>();
    /** A set-up that failed, until a test has failed with it. */
    private ITestResult unreportedSetUp;
    private ITestResult lastFailedConfiguration;
    private String setUpSkip = "";

    private static final class Invocation {
        final Thread thread = Thread.currentThread();
        TestName name;
        /** Null while it is being set up. */
        ITestNGMethod method;
        boolean isReported;
        /** It has run before the class was started again, or is to be left out. */
        boolean isDone;
        boolean isPassedOver;
        boolean isRetried;
        /** What the tear-down of an attempt before the last one threw. */
        Throwable earlierTearDown;
        /** Null until the test's method has ended. */
        Set<ITestNGMethod> tearDowns;
        Throwable failure;
        /** Null unless it is skipped. Then the failure is that of a test that it depends on. */
        String skip;
    }

    TestNgListener(TestNgPlan plan, Reporter reporter, boolean namesParts) {
        this.plan = plan;
        this.reporter = reporter;
        this.namesParts = namesParts;
        names = new TestNgNames(plan);
        plan.choice.done().stream().filter(place -> place.contains(" ")).forEach(replayed::add);
    }

    @Override
    public void onStart(ITestContext context) {
        names.part = namesParts ? " in " + context.getName() : "";
    }

    @Override
    public synchronized void onFinish(ITestContext context) {
        List.copyOf(running).forEach(this::end);
    }

    @Override
    public synchronized void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
        ITestNGMethod method = invoked.getTestMethod();
        if (invoked.isTestMethod()) {
            Invocation test = current();
            if (test != null && test.isDone && result.getStatus() != ITestResult.SKIP && !mustRunAgain(test)) {
                test.isPassedOver = true;
                // Some versions run the method in spite of a SkipException.
                throw new IllegalStateException(PASSED_OVER);
            }
        } else if (!method.isAfterMethodConfiguration()) {
            endIfTornDown(true);
            if (method.isBeforeMethodConfiguration() && current() == null) {
                Invocation test = new Invocation();
                test.name = TestNgNames.ofConfiguration(method);
                running.add(test);
                report(test, plan.isOwn(method) && replayed.isEmpty());
            } else if (isShared(method) && !plan.isOwn(method)) {
                plan.sharedSetUp.add(TestNgPlan.nameOf(method));
            }
        }
    }

    /** Other tests depend on it, and it is not what the class was started again for. */
    private boolean mustRunAgain(Invocation test) {
        return plan.isPrerequisite(test.method)
                && !plan.choice.isDone(test.name.className(), test.name.method())
                && Host.call("was-stuck", test.name.className() + "#" + test.name.method() + test.name.variant()).length == 0;
    }

    @Override
    public void afterInvocation(IInvokedMethod invoked, ITestResult result) {}

    @Override
    public synchronized void onTestStart(ITestResult result) {
        endIfTornDown(true);
        Invocation test = current();
        if (test != null && test.isRetried) {
            test.isRetried = false;
            if (TestNgPlan.nameOf(test.method).equals(TestNgPlan.nameOf(result.getMethod()))) {
                return;
            }
            end(test);
        }
        start(result);
    }

    private Invocation start(ITestResult result) {
        Invocation test = current();
        if (test == null) {
            test = new Invocation();
            running.add(test);
        }
        test.method = result.getMethod();
        test.name = names.next(result);
        test.isDone = replayed.remove(test.name.place()) || plan.choice.isDone(test.name.className(), test.name.method());
        if (test.isReported) {
            reporter.renamed(test.name);
        } else {
            report(test, plan.isOwn(test.method) && !test.isDone);
        }
        List<String> needs = new ArrayList<>(plan.prerequisitesOf(test.method));
        needs.addAll(plan.sharedSetUp);
        if (test.isReported && !needs.isEmpty() && !reporter.isJudging()) {
            reporter.dependsOn(needs);
        }
        return test;
    }

    private void report(Invocation test, boolean isReported) {
        test.isReported = isReported;
        if (isReported && !isHostWaiting) {
            isHostWaiting = true;
            reporter.started(test.name);
        }
    }

    @Override
    public void onTestSuccess(ITestResult result) {
        conclude(result);
    }

    @Override
    public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
        conclude(result);
    }

    @Override
    public void onTestFailure(ITestResult result) {
        conclude(result);
    }

    @Override
    public void onTestSkipped(ITestResult result) {
        conclude(result);
    }

    private synchronized void conclude(ITestResult result) {
        endIfTornDown(true);
        boolean hasStarted = current() != null && current().method != null;
        Invocation test = hasStarted ? current() : start(result);
        Throwable thrown = result.getThrowable();
        test.failure = test.earlierTearDown;
        test.skip = null;
        boolean isTornDown = hasStarted;
        if (result.getStatus() == ITestResult.FAILURE) {
            test.failure = thrown == null ? new AssertionError("TestNG gives no cause.") : thrown;
        } else if (result.getStatus() == ITestResult.SKIP) {
            isTornDown &= explainSkip(test, thrown, hasStarted);
        }
        if (test.isRetried) {
            return;
        }
        if (test.isPassedOver) {
            test.failure = null;
            test.skip = PASSED_OVER;
        }
        test.tearDowns = new HashSet<>();
        for (ITestNGMethod method : test.method.getTestClass().getAfterTestMethods()) {
            if (isTornDown && method.getEnabled() && method.getInstance() == test.method.getInstance()) {
                test.tearDowns.add(method);
            }
        }
        endIfTornDown(false);
    }

    /** TestNG has one status for five things. Says whether the test's tear-down follows. */
    private boolean explainSkip(Invocation test, Throwable thrown, boolean hasStarted) {
        List<String> missed = plan.prerequisitesOf(test.method).stream().filter(unmet::containsKey).toList();
        boolean isOwnFailure = thrown != null && setUpFailures.stream().noneMatch(it -> it == thrown);
        if (thrown instanceof SkipException) {
            test.skip = String.valueOf(thrown.getMessage());
        } else if (!missed.isEmpty() && !test.method.isAlwaysRun()) {
            test.skip = "It depends on " + missed.get(0) + ", which did not pass.";
            test.failure = unmet.get(missed.get(0));
            return false;
        } else if (isOwnFailure) {
            // A retry analyser has asked for another attempt, or else the data provider has failed.
            test.isRetried = hasStarted && thrown.getClass() != Throwable.class;
            boolean isProviderBroken = !hasStarted && thrown.getClass() != Throwable.class;
            test.skip = isProviderBroken ? null : thrown.toString();
            test.failure = thrown;
            return false;
        } else if (setUpFailures.isEmpty()) {
            test.skip = setUpSkip;
        } else {
            test.failure = setUpFailures.get(setUpFailures.size() - 1);
            unreportedSetUp = null;
        }
        return true;
    }

    @Override
    public synchronized void onConfigurationSuccess(ITestResult result) {
        noteTearDown(result, null);
    }

    @Override
    public synchronized void onConfigurationSkip(ITestResult result) {
        if (result.getThrowable() instanceof SkipException skip) {
            setUpSkip = String.valueOf(skip.getMessage());
        }
        noteTearDown(result, null);
    }

    @Override
    public synchronized void onConfigurationFailure(ITestResult result) {
        // Early versions tell of it twice.
        if (result == lastFailedConfiguration) {
            return;
        }
        lastFailedConfiguration = result;
        ITestNGMethod method = result.getMethod();
        Throwable failure = result.getThrowable();
        setUpFailures.add(failure);
        if (method.isAfterMethodConfiguration() && current() != null && current().isRetried) {
            current().earlierTearDown = failure;
        }
        if (noteTearDown(result, failure) || method.isBeforeMethodConfiguration() || !plan.isOwn(method) && !isShared(method)) {
            return;
        }
        boolean isSetUp = method.isBeforeClassConfiguration() || method.isBeforeSuiteConfiguration()
                || method.isBeforeTestConfiguration() || method.isBeforeGroupsConfiguration();
        if (isSetUp && !reporter.isJudging()) {
            unreportedSetUp = result;
        } else if (current() == null) {
            reporter.failed(TestNgNames.ofConfiguration(method), failure);
        }
    }

    private static boolean isShared(ITestNGMethod method) {
        return !method.isBeforeMethodConfiguration() && !method.isAfterMethodConfiguration()
                && !method.isBeforeClassConfiguration() && !method.isAfterClassConfiguration();
    }

    /** Says whether it was a test's own tear-down. */
    private boolean noteTearDown(ITestResult result, Throwable failure) {
        Invocation test = current();
        if (test == null || test.tearDowns == null || !result.getMethod().isAfterMethodConfiguration()) {
            return false;
        }
        if (failure != null && (test.failure == null || test.skip != null)) {
            test.failure = failure;
            test.skip = null;
        }
        test.tearDowns.remove(result.getMethod());
        endIfTornDown(false);
        return true;
    }

    private Invocation current() {
        for (Invocation test : running) {
            if (test.thread == Thread.currentThread()) {
                return test;
            }
        }
        return null;
    }

    /** TestNG tells nothing of a tear-down that it leaves out, so a test also ends when something else {@code hasBegun}. */
    private void endIfTornDown(boolean hasBegun) {
        Invocation test = current();
        if (test != null && test.tearDowns != null && (hasBegun || test.tearDowns.isEmpty())) {
            end(test);
        }
    }

    private void end(Invocation test) {
        running.remove(test);
        if (test.method != null && (test.failure != null || test.skip != null)) {
            unmet.putIfAbsent(TestNgPlan.nameOf(test.method), test.failure);
        }
        if (test.isReported) {
            ended.add(test);
        }
        if (running.isEmpty()) {
            List<Invocation> due = List.copyOf(ended);
            ended.clear();
            isHostWaiting = false;
            due.forEach(this::send);
        }
    }

    private void send(Invocation test) {
        if (test.skip != null) {
            reporter.skipped(test.name, test.skip, test.failure);
        } else if (test.failure != null) {
            reporter.failed(test.name, test.failure);
        } else {
            reporter.passed(test.name);
        }
    }

    /** For a failure that has ended TestNG itself, as an abort does while it waits for a pool. Says whether a test was running. */
    synchronized boolean failRunning(Throwable failure) {
        List<Invocation> tests = List.copyOf(running);
        boolean wasRunning = isHostWaiting && tests.stream().anyMatch(test -> test.method != null && test.tearDowns == null);
        for (Invocation test : tests) {
            test.failure = test.tearDowns == null ? failure : test.failure;
            end(test);
        }
        return wasRunning;
    }

    synchronized void finish() {
        if (unreportedSetUp != null) {
            reporter.failed(TestNgNames.ofConfiguration(unreportedSetUp.getMethod()), unreportedSetUp.getThrowable());
        }
    }
}
