package jarlab;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Iterator;
import java.util.List;

/** Values as words of a message to or from the host. A word's first letter is its type, mostly as in a descriptor. */
final class Words {
    static final int LONGEST_TEXT = 8000;

    private Words() {}

    /** Null unless Java has a literal or a name for the value. */
    static String ofPlain(Object value) {
        if (value == null) {
            return "N";
        } else if (value instanceof String text) {
            return text.length() > LONGEST_TEXT ? null : "T".concat(text);
        } else if (value instanceof Integer) {
            return "I".concat(value.toString());
        } else if (value instanceof Boolean truth) {
            return truth ? "Z1" : "Z0";
        } else if (value instanceof Long) {
            return "J".concat(value.toString());
        } else if (value instanceof Character letter) {
            return "C".concat(Integer.toString(letter));
        } else if (value instanceof Byte) {
            return "B".concat(value.toString());
        } else if (value instanceof Short) {
            return "S".concat(value.toString());
        } else if (value instanceof Double || value instanceof Float) {
            long bits = Double.doubleToLongBits(((Number) value).doubleValue());
            return (value instanceof Double ? "D" : "F").concat(Long.toString(bits));
        } else if (value instanceof Enum<?> constant) {
            return String.join("\t", "E".concat(constant.getDeclaringClass().descriptorString()), constant.name());
        } else if (value instanceof Class<?> type) {
            return "K".concat(type.descriptorString());
        }
        return null;
    }

    /** Reads one value, which takes several words if it is an array. {@code R} names one of the results. */
    static Object read(Iterator<String> words, List<Object> results) throws ReflectiveOperationException {
        String word = words.next();
        String rest = word.substring(1);
        int tab = rest.indexOf('\t');
        return switch (word.charAt(0)) {
            case 'T' -> rest.intern();
            case 'I' -> Integer.valueOf(rest);
            case 'Z' -> rest.equals("1");
            case 'J' -> Long.valueOf(rest);
            case 'C' -> (char) Integer.parseInt(rest);
            case 'B' -> Byte.valueOf(rest);
            case 'S' -> Short.valueOf(rest);
            case 'D' -> Double.longBitsToDouble(Long.parseLong(rest));
            case 'F' -> (float) Double.longBitsToDouble(Long.parseLong(rest));
            case 'K' -> type(rest);
            case 'E' -> constant(type(rest.substring(0, tab)), rest.substring(tab + 1));
            case 'R' -> results.get(Integer.parseInt(rest));
            case '[' -> {
                int length = Integer.parseInt(rest.substring(tab + 1));
                Object array = Array.newInstance(type(rest.substring(0, tab)), length);
                for (int index = 0; index < length; index++) {
                    Array.set(array, index, read(words, results));
                }
                yield array;
            }
            default -> null;
        };
    }

    static Class<?> type(String descriptor) {
        return methodType("()".concat(descriptor)).returnType();
    }

    static MethodType methodType(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, ClassLoader.getSystemClassLoader());
    }

    private static Object constant(Class<?> type, String name) throws NoSuchFieldException {
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw new NoSuchFieldException(name);
    }
}
