package jarlab;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.annotations.Test;

/** Names TestNG's invocations as they come: {@code method(types)[instance][invocation]}. */
final class TestNgNames {
    private final TestNgPlan plan;
    private final Map<String, Integer> invocations = new HashMap<>();
    /** The part of the suite that is running, if the class runs in several. */
    String part = "";

    TestNgNames(TestNgPlan plan) {
        this.plan = plan;
    }

    static TestName ofConfiguration(ITestNGMethod method) {
        return new TestName(TestNgPlan.classOf(method), method.getMethodName(), "", method.getMethodName(), "");
    }

    TestName next(ITestResult result) {
        ITestNGMethod method = result.getMethod();
        Method declared = method.getConstructorOrMethod().getMethod();
        String className = TestNgPlan.classOf(method);
        StringJoiner types = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (Class<?> type : declared.getParameterTypes()) {
            types.add(type.getName());
        }
        String variant = types + (plan.hasSeveralInstances(method) ? "[" + plan.numberOfInstance(method) + "]" : "");
        String maker = className.equals(plan.root) || className.startsWith(plan.root + "$") ? "" : " in " + plan.root;
        String key = className + "#" + method.getMethodName() + variant + maker + part;
        int number = invocations.merge(key, 1, Integer::sum);
        if (repeats(declared, result)) {
            variant += "[" + number + "]";
        }
        return new TestName(className, method.getMethodName(), variant + maker + part, title(result), key + " " + number);
    }

    /** A method whose rows were never made has one result, which stands for them. */
    private static boolean repeats(Method declared, ITestResult result) {
        Test mark = declared.getAnnotation(Test.class);
        mark = mark == null ? declared.getDeclaringClass().getAnnotation(Test.class) : mark;
        return mark != null && (mark.invocationCount() > 1 || !mark.dataProvider().isEmpty() && arguments(result).length > 0);
    }

    private static Object[] arguments(ITestResult result) {
        return result.getParameters() == null ? new Object[0] : result.getParameters();
    }

    /** An argument's own {@code toString} may be the application's code, and would count in the profile. */
    private static String title(ITestResult result) {
        StringJoiner shown = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (Object argument : arguments(result)) {
            boolean isPlain = argument == null || argument instanceof Class || argument.getClass().getPackageName().equals("java.lang")
                    && argument instanceof Comparable;
            shown.add(isPlain ? String.valueOf(argument) : argument instanceof Enum<?> constant ? constant.name() : argument.getClass().getSimpleName());
        }
        return result.getMethod().getMethodName() + shown;
    }
}
