package jarlab;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.TreeMap;

/** Makes the calls that the host dictates, and tells it what each gave. The host searches for tests that way. */
final class Player {
    private static final int ANOTHER_OFFSET_MILLIS = -(9 * 60 + 30) * 60_000;
    /** The library's types through which the host can look into an object. The first that fits counts. */
    private static final Class<?>[] FACES = {
        List.class, Collection.class, Map.class, Iterator.class, Optional.class, CharSequence.class, Number.class, Throwable.class,
    };
    /** The result of a call that was not made, or that threw. */
    private static final Object ABSENT = new Object();

    private final Map<String, AccessibleObject> members = new HashMap<>();
    private final List<Object> results = new ArrayList<>();
    private final Map<Class<?>, List<Method>> getters = new HashMap<>();
    /** What the getters of the last call's exception gave. */
    private final List<String> details = new ArrayList<>();

    private StaticState staticState;
    private boolean looksIntoExceptions;

    private Player() {}

    public static void main(String[] arguments) {
        Player player = new Player();
        List<String> answer = new ArrayList<>(List.of("errand"));
        while (true) {
            Iterator<String> words = Arrays.asList(Host.call(answer.toArray(new String[0]))).iterator();
            answer.subList(1, answer.size()).clear();
            switch (words.next()) {
                case "new" -> player.start(true);
                case "shallow" -> player.start(false);
                case "travel" -> travel();
                case "settings" -> answer.add(settings());
                case "watch" -> player.staticState = new StaticState(words);
                case "compare" -> answer.add(String.valueOf(player.staticState.hasChanged()));
                default -> {}
            }
            while (words.hasNext()) {
                player.details.clear();
                answer.add(player.play(words));
                answer.addAll(player.details);
            }
        }
    }

    private void start(boolean isThorough) {
        results.clear();
        looksIntoExceptions = isThorough;
    }

    private static void travel() {
        System.setProperty("user.timezone", "GMT-09:30");
        TimeZone.setDefault(new SimpleTimeZone(ANOTHER_OFFSET_MILLIS, "GMT-09:30"));
        Locale.setDefault(Locale.GERMANY);
    }

    /** What a test could change for all later ones. */
    private static String settings() {
        return Arrays.asList(System.getProperties().hashCode(), Locale.getDefault(), TimeZone.getDefault().getID(), System.in, System.out, System.err).toString();
    }

    /** A call is its member, the number of words that follow, and those words: the operands. */
    private String play(Iterator<String> words) {
        String member = words.next();
        List<String> own = new ArrayList<>();
        for (int count = Integer.parseInt(words.next()); count > 0; count--) {
            own.add(words.next());
        }
        results.add(ABSENT);
        try {
            List<Object> operands = new ArrayList<>();
            for (Iterator<String> rest = own.iterator(); rest.hasNext(); ) {
                Object operand = Words.read(rest, results);
                if (operand == ABSENT) {
                    return "!";
                }
                operands.add(operand);
            }
            Object result = call(find(member), member.charAt(0) == 'i' ? operands.remove(0) : null, operands.toArray());
            results.set(results.size() - 1, result);
            return describe(result);
        } catch (InvocationTargetException thrown) {
            Throwable cause = thrown.getCause();
            boolean isOfLibrary = isOfLibrary(cause);
            // The JDK's own messages differ among its releases.
            String message = isOfLibrary ? null : Words.ofPlain(cause.getMessage());
            String kind = isCrash(cause, isOfLibrary) ? "e" : "x";
            if (looksIntoExceptions && !isOfLibrary && kind.equals("x")) {
                lookInto(cause);
            }
            return String.join("\t", kind.concat(cause.getClass().descriptorString()), message == null ? "N" : message);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unfit) {
            return "!";
        }
    }

    /** A detail is a plus sign with the getter's name, and then its result's type and its outcome. */
    private void lookInto(Throwable thrown) {
        try {
            for (Method getter : gettersOf(thrown.getClass())) {
                details.add(String.join("\t", "+".concat(getter.getName()), getter.getReturnType().descriptorString(), describe(getter.invoke(thrown))));
            }
        } catch (ReflectiveOperationException | LinkageError silent) {
            // The details so far are enough.
        }
    }

    /** The exception's own getters, and then that of its cause. */
    private List<Method> gettersOf(Class<?> exception) throws NoSuchMethodException {
        List<Method> found = getters.get(exception);
        if (found == null) {
            Map<String, Method> own = new TreeMap<>();
            for (Method method : exception.getMethods()) {
                String name = method.getName();
                boolean isGetter = (name.startsWith("get") || name.startsWith("is")) && method.getParameterCount() == 0 && !Modifier.isStatic(method.getModifiers());
                if (isGetter && !method.getDeclaringClass().getModule().isNamed() && !name.equals("getMessage") && !name.equals("getCause")) {
                    // Of a method and its bridge, this is the one that a test would call.
                    Method getter = exception.getMethod(name);
                    getter.trySetAccessible();
                    own.put(name, getter);
                }
            }
            found = new ArrayList<>(own.values());
            found.add(Throwable.class.getMethod("getCause"));
            getters.put(exception, found);
        }
        return found;
    }

    /** Whether the code met something that it had not foreseen. No test should ask for that. */
    private static boolean isCrash(Throwable thrown, boolean isOfLibrary) {
        String message = String.valueOf(thrown.getMessage());
        return thrown instanceof Error
                || thrown instanceof ArrayIndexOutOfBoundsException
                || thrown instanceof ArrayStoreException
                || thrown instanceof ClassCastException
                || thrown instanceof NegativeArraySizeException
                || thrown instanceof ArithmeticException && message.equals("/ by zero")
                || thrown instanceof NullPointerException && (isOfLibrary || message.startsWith("Cannot ") && message.contains("\""))
                || isOfLibrary && (thrown instanceof IndexOutOfBoundsException || thrown instanceof NoSuchElementException);
    }

    private static boolean isOfLibrary(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        return trace.length > 0 && trace[0].getModuleName() != null && !trace[0].getMethodName().equals("requireNonNull");
    }

    private static Object call(AccessibleObject member, Object receiver, Object[] arguments) throws ReflectiveOperationException {
        if (member instanceof Method method) {
            return method.invoke(receiver, arguments);
        }
        return member instanceof Field field ? field.get(receiver) : ((Constructor<?>) member).newInstance(arguments);
    }

    private static String describe(Object result) {
        String plain = Words.ofPlain(result);
        if (plain != null) {
            return plain;
        }
        String face = "";
        for (int index = FACES.length - 1; index >= 0; index--) {
            face = FACES[index].isInstance(result) ? FACES[index].getSimpleName() : face;
        }
        return String.join("\t", "o".concat(result.getClass().descriptorString()), face);
    }

    /** The key has {@code i} if the member takes a receiver, and then its class, its name and its descriptor. */
    private AccessibleObject find(String key) throws ReflectiveOperationException {
        AccessibleObject member = members.get(key);
        if (member == null) {
            String[] parts = key.split("\t");
            member = resolve(Class.forName(parts[1].replace('/', '.'), false, ClassLoader.getSystemClassLoader()), parts[2], parts[3]);
            member.trySetAccessible();
            members.put(key, member);
        }
        return member;
    }

    private static AccessibleObject resolve(Class<?> owner, String name, String descriptor) throws ReflectiveOperationException {
        Class<?>[] parameters = descriptor.startsWith("(") ? Words.methodType(descriptor).parameterArray() : null;
        if (name.equals("<init>")) {
            return owner.getDeclaredConstructor(parameters);
        }
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            try {
                return parameters == null ? type.getDeclaredField(name) : type.getDeclaredMethod(name, parameters);
            } catch (NoSuchFieldException | NoSuchMethodException inherited) {
                continue;
            }
        }
        return parameters == null ? owner.getField(name) : owner.getMethod(name, parameters);
    }
}
