package jarlab;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The JUnit Platform, for JUnit 5 and 6 and for any other engine on the class path. */
final class Platform implements Framework {
    private static final String SUITE_ENGINE = "junit-platform-suite";
    private static final String INVOCATION = ":#";
    /** Spock's word for an invocation. It counts from 0. */
    private static final String ITERATION = "/[iteration:";
    /** Kotest's tests lie within each other, and have no methods. */
    private static final String NESTED_TEST = "/[test:";

    private final Launcher launcher = LauncherFactory.create();

    static final class WarmUp {
        private String text;

        @BeforeEach
        void fill() {
            text = "warm";
        }

        @Test
        void passes() {
            Assertions.assertEquals("warm", text);
            Assertions.assertThrows(NumberFormatException.class, () -> Integer.parseInt(text));
        }
    }

    static final class FailingWarmUp {
        @Test
        void compares() {
            Assertions.assertEquals("warm", "cold");
        }

        /** Without the JAR of these annotations, it is no test. */
        @ParameterizedTest
        @ValueSource(strings = "warm")
        @org.junit.jupiter.params.provider.MethodSource("rows")
        void takes(String text) {
            Assertions.assertEquals("warm", text);
        }

        static List<String> rows() {
            return List.of("cold");
        }

        @Test
        void expects() {
            Assertions.assertThrows(NumberFormatException.class, () -> Assertions.assertTrue(false));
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
        LauncherDiscoveryRequestBuilder request = request(List.of(DiscoverySelectors.selectClass(type)), choice);
        if (reporter.isJudging()) {
            request.configurationParameter("junit.platform.stacktrace.pruning.enabled", "false");
        }
        if (!choice.done().isEmpty()) {
            Resumption resumption = new Resumption(choice.done());
            Listener listener = new Listener(type.getName(), reporter);
            resumption.runLaterInvocations(
                    selectors -> launcher.execute(request(selectors, choice).build(), listener),
                    id -> listener.seen.contains(id.toString()));
            request.filters((PostDiscoveryFilter) node -> FilterResult.includedIf(
                    !(node.getSource().orElse(null) instanceof MethodSource method
                            && (choice.isDone(method.getClassName(), method.getMethodName()) || resumption.hasBegun(node.getUniqueId())))));
        }
        launcher.execute(request.build(), new Listener(type.getName(), reporter));
    }

    private static LauncherDiscoveryRequestBuilder request(List<DiscoverySelector> selectors, Choice choice) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                // JUnit 4 and TestNG run their own tests.
                .filters(EngineFilter.excludeEngines("junit-vintage", "testng"))
                // A profile belongs to one test only if no other runs beside it.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        try {
            if (!choice.included().isEmpty()) {
                request.filters(TagFilter.includeTags(choice.included()));
            }
            if (!choice.excluded().isEmpty()) {
                request.filters(TagFilter.excludeTags(choice.excluded()));
            }
        } catch (RuntimeException invalid) {
            Host.call("refuse", invalid.getMessage());
        }
        return request.filters((PostDiscoveryFilter) node -> FilterResult.includedIf(!isMemberThatRunsAlone(node)));
    }

    private static boolean isMemberThatRunsAlone(TestDescriptor node) {
        return node.getUniqueId().getEngineId().orElse("").equals(SUITE_ENGINE)
                && node.getSource().orElse(null) instanceof MethodSource method
                && Host.call("runs-alone", method.getClassName().split("\\$")[0]).length > 0;
    }

    private static final class Listener implements TestExecutionListener {
        private final String root;
        private final Reporter reporter;
        private final Set<String> seen = new HashSet<>();
        private TestPlan plan;
        /** The test that has started last, until it ends. Spock runs a feature's iterations as tests within that test. */
        private TestIdentifier running;

        Listener(String root, Reporter reporter) {
            this.root = root;
            this.reporter = reporter;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan plan) {
            this.plan = plan;
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            seen.add(node.getUniqueId());
            if (!node.isTest()) {
                return;
            }
            if (running != null && node.getUniqueId().startsWith(running.getUniqueId().concat("/"))) {
                reporter.renamed(name(node));
            } else {
                reporter.started(name(node));
            }
            running = node;
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            forEachUnstarted(node, test -> reporter.skipped(test, reason));
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            Throwable failure = result.getThrowable().orElse(null);
            // All the members of such a suite run on their own.
            if (failure != null && failure.getClass().getName().endsWith(".NoTestsDiscoveredException")) {
                return;
            }
            Consumer<TestName> report = switch (result.getStatus()) {
                case SUCCESSFUL -> reporter::passed;
                case ABORTED -> test -> reporter.skipped(test, failure == null ? "" : failure.getMessage());
                case FAILED -> test -> reporter.failed(test, failure == null ? new AssertionError() : failure);
            };
            if (node.isTest() && (!node.isContainer() || plan.getChildren(node).isEmpty() || node.equals(running))) {
                running = null;
                report.accept(name(node));
            } else if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                List<TestName> unstarted = new ArrayList<>();
                forEachUnstarted(node, unstarted::add);
                if (unstarted.isEmpty() || reporter.isJudging() && result.getStatus() == TestExecutionResult.Status.FAILED) {
                    TestName group = name(node);
                    report.accept(group.method().isEmpty() && failure != null ? TestName.ofFailedGroup(group.className(), failure) : group);
                }
                unstarted.forEach(report);
            }
        }

        /** A template or a factory that never ran stands for the tests that it would have made. */
        private void forEachUnstarted(TestIdentifier node, Consumer<TestName> action) {
            if (seen.add(node.getUniqueId()) && (node.isTest() || node.getSource().orElse(null) instanceof MethodSource)) {
                action.accept(name(node));
            }
            for (TestIdentifier child : plan.getChildren(node)) {
                forEachUnstarted(child, action);
            }
        }

        private String path(TestIdentifier node) {
            TestIdentifier outer = plan.getParent(node).filter(parent -> parent.getUniqueId().contains(NESTED_TEST)).orElse(null);
            return outer == null ? node.getDisplayName() : path(outer) + " -- " + node.getDisplayName();
        }

        private TestName name(TestIdentifier node) {
            String className = null;
            MethodSource method = null;
            // The outermost method, since a dynamic test may point to any source that it likes.
            for (TestIdentifier at = node; at != null; at = plan.getParent(at).orElse(null)) {
                Object source = at.getSource().orElse(null);
                if (source instanceof MethodSource found) {
                    method = found;
                    className = found.getClassName();
                } else if (source instanceof ClassSource found && className == null) {
                    className = found.getClassName();
                }
            }
            className = className == null ? root : className;
            StringBuilder variant = new StringBuilder();
            String parameters = method == null ? null : method.getMethodParameterTypes();
            if (parameters != null && !parameters.isEmpty()) {
                variant.append('(').append(parameters).append(')');
            }
            // Parsing the id would cost a third of what JUnit spends on a test. It reads [type:value]/…, with any colon of a value escaped.
            String id = node.getUniqueId();
            for (int at = id.indexOf(INVOCATION); at >= 0; at = id.indexOf(INVOCATION, at + 1)) {
                variant.append('[').append(id, at + INVOCATION.length(), id.indexOf(']', at) + 1);
            }
            int iteration = id.indexOf(ITERATION);
            if (iteration >= 0) {
                variant.append('[').append(Integer.parseInt(id, iteration + ITERATION.length(), id.indexOf(']', iteration), 10) + 1).append(']');
            }
            // A nested class that is inherited runs once within each heir.
            if (!className.equals(root) && !className.startsWith(root.concat("$")) && !id.startsWith("[engine:" + SUITE_ENGINE + "]")) {
                variant.append(" in ").append(root);
            }
            String fallback = node.isTest() && method == null ? path(node) : "";
            String place = node.isTest() || method != null ? id : "";
            return new TestName(className, method == null ? fallback : method.getMethodName(), variant.toString(), node.getDisplayName(), place);
        }
    }
}
