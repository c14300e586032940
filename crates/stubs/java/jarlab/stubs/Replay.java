package jarlab.stubs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Answers a call of a stub as the real class did: it makes the same callbacks, and then returns or throws the same. */
public final class Replay {
    private static final Map<String, Object> NAMED = new ConcurrentHashMap<>();
    private static final Set<String> INITIALISED = ConcurrentHashMap.newKeySet();
    /** What the stubs' initialisers have put into their fields. */
    private static final Map<String, Object> STATICS = Collections.synchronizedMap(new HashMap<>());
    /** The origin of the call that is being played. */
    private static final ThreadLocal<String> ORIGIN = new ThreadLocal<>();
    /** The constructors that have been played up to their {@code super(…)}. */
    private static final ThreadLocal<List<Replay>> BEGUN = ThreadLocal.withInitial(ArrayList::new);

    private final String member;
    private final String origin;
    private final Iterator<String[]> lines;
    private Object[] superArguments;

    private Replay(String origin, List<String[]> call) {
        this.origin = origin;
        lines = call.iterator();
        member = lines.next()[1];
    }

    public static Object answer(String member, Object self, Object[] arguments) throws Throwable {
        List<Replay> begun = BEGUN.get();
        for (int index = begun.size() - 1; index >= 0; index--) {
            Replay constructor = begun.get(index);
            if (constructor.member.equals(member)) {
                begun.subList(index, begun.size()).clear();
                bind(constructor.lines.next()[1], self);
                return constructor.play(self);
            }
        }
        return find(member, member.contains(".<init>(") ? null : self, arguments).play(self);
    }

    /** An argument that a constructor gives to {@code super(…)} or {@code this(…)}. */
    public static Object argument(String constructor, int position, boolean isFirst, Object[] arguments) throws Throwable {
        List<Replay> begun = BEGUN.get();
        if (isFirst) {
            Replay replay = find(constructor, null, arguments);
            replay.play(null);
            begun.add(replay);
        }
        return begun.get(begun.size() - 1).superArguments[position];
    }

    public static Object field(String type, String name, Object otherwise) throws Throwable {
        playInitialiser(type);
        return STATICS.getOrDefault(type + "." + name, otherwise);
    }

    /** For a static block, which may throw no checked exception. */
    public static void initialise(String type) {
        try {
            playInitialiser(type);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new IllegalStateException(checked);
        }
    }

    private static void playInitialiser(String type) throws Throwable {
        String origin = type + Words.INITIALISER;
        List<String[]> call = INITIALISED.add(type) ? Recording.take(origin, line -> line[1].equals(origin)) : null;
        if (call != null) {
            new Replay(origin, call).play(null);
        }
    }

    /** A call on the very objects goes first. Where the tests run in another order, other objects have their names. */
    private static Replay find(String member, Object self, Object[] arguments) {
        Object[] operands = new Object[arguments.length + 1];
        operands[0] = self;
        System.arraycopy(arguments, 0, operands, 1, arguments.length);
        String origin = StackWalker.getInstance().walk(frames -> originOf(frames.iterator()));
        List<String[]> call = Recording.take(origin, line -> fits(line, member, operands, true));
        call = call != null ? call : Recording.take(origin, line -> fits(line, member, operands, false));
        if (call == null) {
            throw unrecorded(member, "got a call that it did not get in the recorded run");
        }
        for (int index = 0; index < operands.length; index++) {
            bind(call.get(0)[index + 2], operands[index]);
        }
        return new Replay(origin, call);
    }

    private static String originOf(Iterator<StackWalker.StackFrame> frames) {
        String origin = Words.OUTSIDE_TESTS;
        while (frames.hasNext()) {
            StackWalker.StackFrame frame = frames.next();
            String type = frame.getClassName(), method = frame.getMethodName();
            if (type.equals(Replay.class.getName()) && method.equals("play")) {
                return ORIGIN.get();
            }
            if (Recording.has(type, method)) {
                origin = type + "." + method;
                if (origin.endsWith(Words.INITIALISER)) {
                    break;
                }
            }
        }
        return origin;
    }

    private static boolean fits(String[] line, String member, Object[] operands, boolean isStrict) {
        boolean fits = line[1].equals(member);
        for (int index = 0; fits && index < operands.length; index++) {
            String word = line[index + 2];
            fits = Words.isPlain(operands[index]) ? word.equals(Words.ofPlain(operands[index]))
                    : word.startsWith("+") || word.startsWith("#") && (!isStrict || NAMED.get(word.split(" ")[0].substring(1)) == operands[index]);
        }
        return fits;
    }

    private static void bind(String word, Object value) {
        if (value == null || !word.startsWith("+") && !word.startsWith("#")) {
            return;
        }
        String[] parts = word.split(" ");
        NAMED.put(parts[0].substring(1), value);
        Map<String, Object> contents = parts.length > 1 ? Words.contents(value) : Map.of();
        for (int index = 1; index < parts.length; index++) {
            String[] pathAndName = parts[index].split("=");
            NAMED.compute(pathAndName[1], (name, earlier) -> contents.get(pathAndName[0]));
        }
    }

    /** A test may catch the error, so the reason is printed too. */
    private static AssertionError unrecorded(String member, String reason) {
        String message = "No recorded answer: " + member.split("\\(")[0] + " " + reason + ".";
        System.err.println(message);
        return new AssertionError(message);
    }

    /** Without {@code self}, a constructor stops before its {@code super(…)}. */
    private Object play(Object self) throws Throwable {
        String outer = ORIGIN.get();
        ORIGIN.set(origin);
        try {
            while (true) {
                String[] line = lines.next();
                switch (line[0]) {
                    case "return": return value(line[1]);
                    case "throw": throw (Throwable) value(line[1]);
                    case "cannot": throw unrecorded(member, "hands over " + Words.toPlain(line[1]));
                    case "make": NAMED.put(line[1], Callbacks.blankObject(line[2])); break;
                    case "optional": NAMED.put(line[1], Optional.ofNullable(value(line[2]))); break;
                    case "copy": NAMED.put(line[1], copy(line[2])); break;
                    case "super":
                        if (self == null) {
                            superArguments = operands(line);
                            return null;
                        }
                        bind(lines.next()[1], self);
                        break;
                    default: callBack(line, lines.next());
                }
            }
        } finally {
            ORIGIN.set(outer);
        }
    }

    private void callBack(String[] line, String[] ending) throws Throwable {
        Object[] operands = operands(line);
        if (line[0].equals("put") && member.equals(line[1] + Words.INITIALISER) && operands.length == 1) {
            STATICS.put(line[1] + "." + line[2], operands[0]);
            return;
        }
        try {
            Object result = Callbacks.perform(line[0], line[1], line[2], line[3], operands);
            if (ending[0].equals("caught")) {
                throw unrecorded(member, "expected its call of " + line[2] + " to throw");
            }
            bind(ending[1], result);
        } catch (InvocationTargetException thrown) {
            if (!ending[0].equals("caught")) {
                throw thrown.getCause();
            }
            bind(ending[1], thrown.getCause());
        }
    }

    private Object[] operands(String[] line) throws Throwable {
        Object[] operands = new Object[line.length - 4];
        for (int index = 0; index < operands.length; index++) {
            operands[index] = value(line[index + 4]);
        }
        return operands;
    }

    private Object value(String word) throws Throwable {
        if (!word.startsWith("#")) {
            return Words.toPlain(word);
        }
        String name = word.substring(1);
        if (!NAMED.containsKey(name) && name.contains(":")) {
            String initialised = name.substring(0, name.indexOf(':'));
            Callbacks.initialiseIfPresent(initialised);
            playInitialiser(initialised);
        }
        if (!NAMED.containsKey(name)) {
            throw unrecorded(member, "hands over an object from an earlier call, which was not played");
        }
        return NAMED.get(name);
    }

    private Object copy(String serialised) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(serialised))) {
            {
                enableResolveObject(true);
            }

            @Override
            protected Object resolveObject(Object part) throws IOException {
                try {
                    return part instanceof Words.Placeholder ? value(((Words.Placeholder) part).word) : part;
                } catch (Throwable failure) {
                    throw new IOException(failure);
                }
            }
        }.readObject();
    }
}
