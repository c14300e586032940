package jarlab;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.testng.ITestNGMethod;
import org.testng.annotations.Factory;

/** Which of a suite's tests belong to one class, and what they need of the others. Methods are named {@code class#name}. */
final class TestNgPlan {
    final String root;
    final Choice choice;
    final TestNgGroups groups;
    /** The methods of other classes that set the suite or a group up, or tear it down. */
    final Set<String> sharedSetUp = new TreeSet<>();

    private final Set<String> companions;
    private final boolean hasFactory;
    private final Map<String, Boolean> isOwn = new HashMap<>();
    private final Map<String, Set<String>> prerequisites = new HashMap<>();
    /** By class, in the order in which they were made. */
    private final Map<String, List<Object>> instances = new HashMap<>();

    TestNgPlan(Class<?> type, List<String> companions, Choice choice) {
        root = type.getName();
        this.choice = choice;
        this.companions = new HashSet<>(companions);
        groups = new TestNgGroups(choice);
        boolean found = false;
        for (Method method : type.getMethods()) {
            found |= method.isAnnotationPresent(Factory.class);
        }
        hasFactory = found;
    }

    static String classOf(ITestNGMethod method) {
        return method.getTestClass().getRealClass().getName();
    }

    static String nameOf(ITestNGMethod method) {
        return classOf(method) + "#" + method.getMethodName();
    }

    boolean involves(String className) {
        return className.equals(root) || companions.contains(className);
    }

    /** A class's nested classes and what its factories make run with it, unless they run on their own. */
    boolean isOwn(ITestNGMethod method) {
        return isOwn.computeIfAbsent(
                classOf(method),
                name -> name.equals(root) || (hasFactory || name.startsWith(root + "$")) && Host.call("runs-alone", name).length == 0);
    }

    /** Of the test methods in one part of a suite: the class's own, and all that they depend on. */
    Set<String> choose(List<ITestNGMethod> all) {
        instances.clear();
        List<ITestNGMethod> wanted = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (ITestNGMethod method : all) {
            List<Object> known = instances.computeIfAbsent(classOf(method), name -> new ArrayList<>());
            if (numberOfInstance(method) == 0) {
                known.add(method.getInstance());
            }
            if (isOwn(method) && names.add(nameOf(method))) {
                wanted.add(method);
            }
        }
        for (int index = 0; index < wanted.size(); index++) {
            ITestNGMethod dependent = wanted.get(index);
            for (ITestNGMethod needed : neededBy(dependent, all)) {
                prerequisites.computeIfAbsent(nameOf(dependent), name -> new TreeSet<>()).add(nameOf(needed));
                if (names.add(nameOf(needed))) {
                    wanted.add(needed);
                }
            }
        }
        return names;
    }

    private static List<ITestNGMethod> neededBy(ITestNGMethod dependent, List<ITestNGMethod> all) {
        List<ITestNGMethod> needed = new ArrayList<>();
        for (String pattern : dependent.getGroupsDependedUpon()) {
            all.stream().filter(other -> List.of(other.getGroups()).stream().anyMatch(it -> it.matches(pattern))).forEach(needed::add);
        }
        for (String pattern : dependent.getMethodsDependedUpon()) {
            List<ITestNGMethod> named = all.stream().filter(other -> isNamedBy(other, pattern.replace('$', '.'))).toList();
            // Each heir of a class has its own copy of an inherited test.
            List<ITestNGMethod> beside = named.stream().filter(other -> classOf(other).equals(classOf(dependent))).toList();
            needed.addAll(beside.isEmpty() ? named : beside);
        }
        return needed;
    }

    private static boolean isNamedBy(ITestNGMethod method, String pattern) {
        for (Class<?> owner = method.getTestClass().getRealClass(); owner != null; owner = owner.getSuperclass()) {
            if ((owner.getName() + "." + method.getMethodName()).matches(pattern)) {
                return true;
            }
        }
        return method.getMethodName().matches(pattern);
    }

    Set<String> prerequisitesOf(ITestNGMethod method) {
        return prerequisites.getOrDefault(nameOf(method), Set.of());
    }

    boolean isPrerequisite(ITestNGMethod method) {
        return prerequisites.values().stream().anyMatch(names -> names.contains(nameOf(method)));
    }

    boolean hasSeveralInstances(ITestNGMethod method) {
        return instances.getOrDefault(classOf(method), List.of()).size() > 1;
    }

    /** From 1. An instance's own {@code equals} is not asked, since it is the test's code. */
    int numberOfInstance(ITestNGMethod method) {
        List<Object> known = instances.getOrDefault(classOf(method), List.of());
        Object instance = method.getInstance();
        for (int index = 0; index < known.size(); index++) {
            if (known.get(index) == instance) {
                return index + 1;
            }
        }
        return 0;
    }
}
