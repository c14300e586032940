package jarlab;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Tells the host of the calls that a test makes. The host rewrites the test's class to come here around each call. */
public final class Recorder {
    private static final int LONGEST_ARRAY = 40;
    private static final int DEEPEST_ARRAY = 3;
    /** For each object, the number of the first call that gave it. */
    private static final Map<Object, Integer> ORIGINS = new IdentityHashMap<>();

    private Recorder() {}

    /** Gives the call's number, or -1 if the host has heard enough. */
    public static synchronized int enter(String member, Object[] operands) {
        List<String> words = new ArrayList<>();
        words.add("errand");
        words.add("enter");
        words.add(member);
        for (Object operand : operands) {
            write(operand, words, 0);
        }
        return Integer.parseInt(Host.call(words.toArray(new String[0]))[0]);
    }

    public static synchronized void leave(Object result, int call) {
        if (call >= 0) {
            boolean isNew = result != null && Words.ofPlain(result) == null && ORIGINS.putIfAbsent(result, call) == null;
            Host.call("errand", isNew ? "made" : "left", Integer.toString(call));
        }
    }

    private static void write(Object value, List<String> words, int depth) {
        String plain = Words.ofPlain(value);
        if (plain != null) {
            words.add(plain);
        } else if (value.getClass().isArray() && Array.getLength(value) <= LONGEST_ARRAY && depth < DEEPEST_ARRAY) {
            String element = value.getClass().getComponentType().descriptorString();
            words.add(String.join("\t", "[".concat(element), Integer.toString(Array.getLength(value))));
            for (int index = 0; index < Array.getLength(value); index++) {
                write(Array.get(value, index), words, depth + 1);
            }
        } else {
            Integer origin = ORIGINS.get(value);
            words.add(origin == null ? "?" : "R".concat(origin.toString()));
        }
    }
}
