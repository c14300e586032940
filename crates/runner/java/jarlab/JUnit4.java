package jarlab;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Assert;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** JUnit 4, which runs JUnit 3's tests too. */
final class JUnit4 implements Framework {
    public static final class WarmUp {
        @Test
        public void passes() {
            Assert.assertEquals("warm", "warm");
        }
    }

    public static final class FailingWarmUp {
        @Test
        public void comparesTexts() {
            Assert.assertEquals("warm", "cold");
        }

        @Test
        public void comparesAsJUnit3() {
            junit.framework.TestCase.assertEquals("warm", "cold");
        }
    }

    @Override
    public void warmUp(Reporter reporter) {
        run(WarmUp.class, Choice.ALL, reporter);
        if (reporter.isJudging()) {
            run(FailingWarmUp.class, Choice.ALL, reporter);
        }
    }

    @Override
    public void run(Class<?> type, Choice choice, Reporter reporter) {
        if (!holdsTests(type)) {
            return;
        }
        Runner runner = Request.aClass(type).getRunner();
        Sieve sieve = new Sieve(type, choice);
        if (!sieve.shouldRun(runner.getDescription())) {
            return;
        }
        try {
            if (!sieve.takesAll(runner.getDescription())) {
                sieve.apply(runner);
            }
        } catch (NoTestsRemainException none) {
            return;
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Listener(sieve, reporter));
        runner.run(notifier);
    }

    /** As Surefire decides it. */
    private static boolean holdsTests(Class<?> type) {
        if (junit.framework.Test.class.isAssignableFrom(type) || type.isAnnotationPresent(RunWith.class)) {
            return true;
        }
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                boolean isSuite = method.getName().equals("suite")
                        && Modifier.isStatic(method.getModifiers())
                        && junit.framework.Test.class.isAssignableFrom(method.getReturnType());
                if (isSuite || method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<Description> leaves(Description description) {
        List<Description> leaves = new ArrayList<>();
        if (description.getMethodName() != null && description.isTest()) {
            leaves.add(description);
        }
        for (Description child : description.getChildren()) {
            leaves.addAll(leaves(child));
        }
        return leaves;
    }

    /** Leaves out what is not chosen, and the members of a suite that are run on their own. */
    private static final class Sieve extends Filter {
        private final String root;
        private final Choice choice;
        private final Map<String, Boolean> runsHere = new HashMap<>();

        Sieve(Class<?> type, Choice choice) {
            root = type.getName();
            this.choice = choice;
            runsHere.put(root, true);
        }

        /** Cucumber and other runners put a title where the class would be. */
        TestName name(Description test) {
            String title = test.getMethodName() == null ? test.getDisplayName() : test.getMethodName();
            int bracket = title.indexOf('[') < 0 ? title.length() : title.indexOf('[');
            String place = test.getDisplayName().replace('\n', ' ');
            String owner = test.getClassName();
            boolean isTitle = owner.indexOf(' ') >= 0;
            String variant = isTitle && !owner.equals(title) ? title.substring(bracket) + " in " + owner : title.substring(bracket);
            return new TestName(isTitle ? root : owner, title.substring(0, bracket), variant, title, place);
        }

        @Override
        public boolean shouldRun(Description description) {
            List<Description> tests = leaves(description);
            return tests.isEmpty() || tests.stream().anyMatch(this::takes);
        }

        boolean takesAll(Description description) {
            return leaves(description).stream().allMatch(this::takes);
        }

        boolean takes(Description test) {
            return runsHere.computeIfAbsent(test.getClassName(), name -> Host.call("runs-alone", name).length == 0)
                    && !choice.isDone(name(test))
                    && (choice.included().isEmpty() || hasCategory(test, choice.included()) || standsForUnknownTests(test))
                    && (choice.excluded().isEmpty() || !hasCategory(test, choice.excluded()));
        }

        /** JUnit could not list the class's tests, so any of them may have had the category. */
        private static boolean standsForUnknownTests(Description test) {
            return "initializationError".equals(test.getMethodName());
        }

        private static boolean hasCategory(Description test, List<String> names) {
            Class<?> owner = test.getTestClass();
            Category[] marks = {test.getAnnotation(Category.class), owner == null ? null : owner.getAnnotation(Category.class)};
            for (Category mark : marks) {
                for (Class<?> category : mark == null ? new Class<?>[0] : mark.value()) {
                    if (isAnyOf(category, names)) {
                        return true;
                    }
                }
            }
            return false;
        }

        private static boolean isAnyOf(Class<?> category, List<String> names) {
            return category != null
                    && (names.contains(category.getName())
                            || names.contains(category.getSimpleName())
                            || isAnyOf(category.getSuperclass(), names)
                            || List.of(category.getInterfaces()).stream().anyMatch(parent -> isAnyOf(parent, names)));
        }

        @Override
        public String describe() {
            return "the chosen tests";
        }
    }

    private static final class Listener extends RunListener {
        private final Sieve sieve;
        private final Reporter reporter;
        private final Set<Description> seen = new HashSet<>();
        private final Set<Description> started = new HashSet<>();
        private Description running;
        private Failure failure;
        private Failure assumption;

        Listener(Sieve sieve, Reporter reporter) {
            this.sieve = sieve;
            this.reporter = reporter;
        }

        private TestName name(Description test) {
            return sieve.name(test);
        }

        @Override
        public void testStarted(Description test) {
            seen.add(test);
            started.add(test);
            running = test;
            failure = null;
            assumption = null;
            reporter.started(name(test));
        }

        @Override
        public void testFailure(Failure failed) {
            // A scenario fails after its last step, which is a test of its own, has ended.
            if (running != null || started.contains(failed.getDescription())) {
                failure = failure == null ? failed : failure;
                return;
            }
            List<Description> unstarted = unstarted(failed.getDescription());
            if (unstarted.isEmpty() || reporter.isJudging()) {
                String owner = failed.getDescription().getClassName();
                reporter.failed(TestName.ofFailedGroup(owner, failed.getException()), failed.getException());
            }
            unstarted.forEach(test -> reporter.failed(name(test), failed.getException()));
        }

        @Override
        public void testAssumptionFailure(Failure failed) {
            if (running != null) {
                assumption = failed;
            } else {
                unstarted(failed.getDescription()).forEach(test -> reporter.skipped(name(test), failed.getMessage()));
            }
        }

        @Override
        public void testIgnored(Description ignored) {
            List<Description> tests = ignored.getMethodName() != null ? List.of(ignored) : unstarted(withMethods(ignored));
            org.junit.Ignore mark = ignored.getAnnotation(org.junit.Ignore.class);
            seen.addAll(tests);
            tests.forEach(test -> reporter.skipped(name(test), mark == null ? "" : mark.value()));
        }

        @Override
        public void testFinished(Description test) {
            started.remove(test);
            running = null;
            if (failure != null) {
                reporter.failed(name(test), failure.getException());
            } else if (assumption != null) {
                reporter.skipped(name(test), assumption.getMessage());
            } else {
                reporter.passed(name(test));
            }
        }

        /** JUnit does not look into an ignored class. */
        private static Description withMethods(Description ignored) {
            Class<?> type = ignored.getTestClass();
            if (ignored.isSuite() || type == null) {
                return ignored;
            }
            Description group = ignored.childlessCopy();
            Arrays.stream(type.getMethods())
                    .filter(method -> method.isAnnotationPresent(Test.class))
                    .sorted(Comparator.comparing(Method::getName))
                    .forEach(method -> group.addChild(Description.createTestDescription(type, method.getName(), method.getAnnotations())));
            if (group.isTest()) {
                group.addChild(Description.createTestDescription(type, "*"));
            }
            return group;
        }

        private List<Description> unstarted(Description group) {
            return leaves(group).stream().filter(sieve::takes).filter(seen::add).toList();
        }
    }
}
