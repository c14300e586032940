package jarlab;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Tells the host of the calls that a test makes. The host rewrites the test's class to come here around each call. */
public final class Recorder {
    private static final int LONGEST_ARRAY = 200;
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
            Integer origin = ORIGINS.containsKey(value) ? ORIGINS.get(value) : remake(value);
            words.add(origin == null ? "?" : "R".concat(origin.toString()));
        }
    }

    /**
     * A test's data often comes from a file. This tells the host of calls that would make the same from literals, and gives
     * the number of the last, or null.
     */
    private static Integer remake(Object value) {
        Object content = new Object();
        if (value instanceof List<?> list && value.getClass().getModule().isNamed() && isPlain(list)) {
            leave(content, enter("s\tjava/util/Arrays\tasList\t([Ljava/lang/Object;)Ljava/util/List;", new Object[] {list.toArray()}));
            leave(value, enter("s\tjava/util/ArrayList\t<init>\t(Ljava/util/Collection;)V", new Object[] {content}));
        } else if (value instanceof BufferedInputStream || value instanceof ByteArrayInputStream) {
            String text = peek((InputStream) value);
            if (text != null) {
                leave(content, enter("i\tjava/lang/String\tgetBytes\t(Ljava/lang/String;)[B", new Object[] {text, "UTF-8"}));
                leave(value, enter("s\tjava/io/ByteArrayInputStream\t<init>\t([B)V", new Object[] {content}));
            }
        }
        return ORIGINS.get(value);
    }

    private static boolean isPlain(List<?> list) {
        return list.size() <= LONGEST_ARRAY && list.stream().allMatch(element -> Words.ofPlain(element) != null);
    }

    /** Null unless all that the stream has ready is a short text. */
    private static String peek(InputStream stream) {
        try {
            int length = stream.available();
            if (length > Words.LONGEST_TEXT) {
                return null;
            }
            stream.mark(length + 1);
            byte[] bytes = stream.readNBytes(length);
            stream.reset();
            return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IOException unreadable) {
            return null;
        }
    }
}
