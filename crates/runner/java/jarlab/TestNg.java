package jarlab;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.testng.Assert;
import org.testng.TestNG;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlMethodSelector;
import org.testng.xml.XmlPackage;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/**
 * TestNG 6 and 7. A class runs in the build's suite, which is narrowed to it and to its companions: the classes whose
 * set-up, factories or tests it may need. {@link TestNgSelector} decides which of their methods run.
 */
final class TestNg implements Framework {
    /** Before TestNG's own selector, which has 10, and so has the last word on what ours lets through. */
    private static final int SELECTOR_PRIORITY = 7;

    public static final class WarmUp {
        private String text;

        @BeforeMethod
        public void fill() {
            text = "warm";
        }

        @DataProvider
        public Object[][] rows() {
            return new Object[][] {{"warm"}, {"cold"}};
        }

        @Test(dataProvider = "rows")
        public void compares(String row) {
            Assert.assertEquals(row, text);
        }
    }

    @Override
    public void warmUp(Reporter reporter) {
        try {
            Launcher launcher = new Launcher();
            launcher.add(suiteOf(List.of(WarmUp.class.getName())));
            launcher.run(new TestNgPlan(WarmUp.class, List.of(), Choice.ALL), reporter);
        } catch (RuntimeException | LinkageError failure) {
            // A library that TestNG needs may be missing. Each class then fails with that cause.
        }
    }

    @Override
    public void run(Class<?> type, Choice choice, Reporter reporter) {
        List<String> companions = List.of(Host.call("companions"));
        Launcher launcher = new Launcher();
        if (Host.call("is-in-suite-file").length == 0) {
            List<String> classes = new ArrayList<>(companions);
            classes.add(type.getName());
            launcher.add(suiteOf(classes));
        } else {
            launcher.setTestSuites(setting("suiteXmlFiles"));
            launcher.initializeSuitesAndJarFile();
        }
        launcher.takeSettings();
        launcher.run(new TestNgPlan(type, companions, choice), reporter);
    }

    private static List<String> setting(String name) {
        return List.of(Host.call("testng-setting", name));
    }

    private static XmlSuite suiteOf(List<String> classes) {
        XmlSuite suite = new XmlSuite();
        suite.setName("Suite");
        XmlTest test = new XmlTest(suite);
        test.setName("Test");
        List<XmlClass> members = new ArrayList<>();
        for (String name : classes) {
            members.add(new XmlClass(name));
        }
        test.setXmlClasses(members);
        return suite;
    }

    /** TestNG's setters take a text in some versions, and a constant or a boolean in others. */
    private static void set(Object target, String setter, String value) {
        try {
            for (Method method : target.getClass().getMethods()) {
                if (method.getName().equals(setter)) {
                    Class<?> type = method.getParameterTypes()[0];
                    Object argument = type == String.class ? value
                            : type.isEnum() ? type.getField(value.toUpperCase(Locale.ROOT)).get(null)
                            : Boolean.valueOf(value);
                    method.invoke(target, argument);
                    return;
                }
            }
        } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException("TestNG's " + setter + " does not take " + value, failure);
        }
    }

    /** A profile belongs to one test only if no other runs beside it. The word for that has changed with the versions. */
    private static void runInTurn(Object suiteOrTest) {
        try {
            set(suiteOrTest, "setParallel", "false");
        } catch (IllegalArgumentException unknown) {
            set(suiteOrTest, "setParallel", "none");
        }
    }

    /** Only a subclass sees the suites that TestNG has read. */
    private static final class Launcher extends TestNG {
        Launcher() {
            super(false);
            setVerbose(0);
        }

        void add(XmlSuite suite) {
            m_suites.add(suite);
        }

        private List<XmlSuite> allSuites() {
            List<XmlSuite> suites = new ArrayList<>(m_suites);
            for (int index = 0; index < suites.size(); index++) {
                suites.addAll(suites.get(index).getChildSuites());
            }
            return suites;
        }

        void takeSettings() {
            for (XmlSuite suite : m_suites) {
                suite.getListeners().addAll(setting("listener"));
                setting("configfailurepolicy").forEach(value -> set(suite, "setConfigFailurePolicy", value));
                setting("group-by-instances").forEach(value -> set(suite, "setGroupByInstances", value));
                setting("preserve-order").forEach(value -> set(suite, "setPreserveOrder", value));
            }
        }

        @SuppressWarnings("deprecation") // The only addListener that all versions have.
        void run(TestNgPlan plan, Reporter reporter) {
            int runs = 0;
            for (XmlSuite suite : allSuites()) {
                runInTurn(suite);
                suite.setDataProviderThreadCount(1);
                for (XmlTest test : suite.getTests()) {
                    runs += narrow(test, plan) ? 1 : 0;
                }
                suite.setXmlPackages(new ArrayList<>());
                suite.getTests().removeIf(test -> test.getXmlClasses().isEmpty());
            }
            if (runs == 0) {
                return;
            }
            TestNgSelector.plan = plan;
            TestNgListener listener = new TestNgListener(plan, reporter, runs > 1);
            addListener((Object) listener);
            try {
                run();
            } catch (Throwable failure) {
                if (!listener.failRunning(failure)) {
                    throw failure;
                }
                Host.call("start-again");
            }
            listener.finish();
        }

        /** Says whether the class is among those of this part of the suite. */
        private static boolean narrow(XmlTest test, TestNgPlan plan) {
            List<XmlClass> classes = new ArrayList<>(test.getXmlClasses());
            Set<String> names = new HashSet<>();
            classes.forEach(member -> names.add(member.getName()));
            for (List<XmlPackage> packages : List.of(test.getXmlPackages(), test.getSuite().getXmlPackages())) {
                for (XmlPackage each : packages) {
                    each.getXmlClasses().stream().filter(member -> names.add(member.getName())).forEach(classes::add);
                }
            }
            classes.removeIf(member -> !plan.involves(member.getName()));
            test.setXmlClasses(classes);
            test.setXmlPackages(new ArrayList<>());
            runInTurn(test);
            plan.groups.applyTo(test);
            boolean hasRoot = names.contains(plan.root);
            XmlMethodSelector selector = new XmlMethodSelector();
            selector.setName((hasRoot ? TestNgSelector.class : TestNgSelector.Elsewhere.class).getName());
            selector.setPriority(SELECTOR_PRIORITY);
            test.getMethodSelectors().add(selector);
            return hasRoot;
        }
    }
}
