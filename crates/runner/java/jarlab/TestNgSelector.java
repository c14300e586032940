package jarlab;

import java.util.List;
import java.util.Set;
import org.testng.IMethodSelector;
import org.testng.IMethodSelectorContext;
import org.testng.ITestNGMethod;

/** Leaves out what the running class does not need. TestNG makes one for each part of a suite, by its name. */
public class TestNgSelector implements IMethodSelector {
    static TestNgPlan plan;

    /** TestNG fills this list only after it has handed it over. */
    private List<ITestNGMethod> all;
    private Set<String> chosen;

    public TestNgSelector() {}

    @Override
    public void setTestMethods(List<ITestNGMethod> all) {
        this.all = all;
    }

    @Override
    public boolean includeMethod(IMethodSelectorContext context, ITestNGMethod method, boolean isTest) {
        boolean isIncluded = isNeeded(method, isTest) && plan.groups.allows(method.getGroups());
        context.setStopped(!isIncluded);
        return isIncluded;
    }

    boolean isNeeded(ITestNGMethod method, boolean isTest) {
        if (isTest && chosen == null) {
            chosen = plan.choose(all);
        }
        return !isTest || chosen.contains(TestNgPlan.nameOf(method));
    }

    /** For a part of the suite that the running class is not in. */
    public static final class Elsewhere extends TestNgSelector {
        public Elsewhere() {}

        @Override
        boolean isNeeded(ITestNGMethod method, boolean isTest) {
            return method.isBeforeSuiteConfiguration() || method.isAfterSuiteConfiguration();
        }
    }
}
