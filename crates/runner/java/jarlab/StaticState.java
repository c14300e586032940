package jarlab;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Notices a change to anything that the static fields of some classes lead to, since a later test would find it.
 * Filling in a null is no change, and neither is anything in a field that is named as a cache.
 */
final class StaticState {
    private static final int MOST_OBJECTS = 5000;
    private static final List<String> CACHE_WORDS = List.of("cache", "hash", "memo", "pool");

    /** A class, as the holder of its static fields. */
    private record Statics(Class<?> type) {}

    private final List<Object> roots = new ArrayList<>();
    private final Map<Class<?>, List<Field>> fields = new HashMap<>();
    private Map<Object, List<Object>> seen;

    /** Takes all the words, which name the classes, and initialises those. */
    StaticState(Iterator<String> classes) {
        while (classes.hasNext()) {
            try {
                roots.add(new Statics(Class.forName(classes.next(), true, ClassLoader.getSystemClassLoader())));
            } catch (ClassNotFoundException | LinkageError unusable) {
                continue;
            }
        }
        seen = look();
    }

    /** Since the last look. */
    boolean hasChanged() {
        Map<Object, List<Object>> earlier = seen;
        seen = look();
        for (Map.Entry<Object, List<Object>> entry : earlier.entrySet()) {
            List<Object> before = entry.getValue();
            List<Object> now = seen.getOrDefault(entry.getKey(), before);
            for (int index = 0; index < Math.max(before.size(), now.size()); index++) {
                if (before.size() != now.size() || !isKept(before.get(index), now.get(index))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isKept(Object before, Object now) {
        return before == null || before == now || Words.ofPlain(before) != null && before.equals(now);
    }

    private Map<Object, List<Object>> look() {
        Map<Object, List<Object>> found = new IdentityHashMap<>();
        Set<Object> met = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<Object> waiting = new ArrayDeque<>(roots); !waiting.isEmpty() && found.size() < MOST_OBJECTS; ) {
            Object object = waiting.poll();
            List<Object> parts = partsOf(object);
            found.put(object, parts);
            for (Object part : parts) {
                if (part != null && !(part instanceof String) && !isBox(part) && met.add(part)) {
                    waiting.add(part);
                }
            }
        }
        return found;
    }

    private static boolean isBox(Object value) {
        return value.getClass().getPackageName().equals("java.lang") && value instanceof Comparable && !(value instanceof CharSequence);
    }

    private List<Object> partsOf(Object object) {
        List<Object> parts = new ArrayList<>();
        Class<?> type = object.getClass();
        if (object instanceof Statics statics) {
            read(statics.type(), null, parts);
        } else if (type.isArray()) {
            for (int index = 0; index < Math.min(Array.getLength(object), MOST_OBJECTS); index++) {
                parts.add(Array.get(object, index));
            }
        } else if (!type.getModule().isNamed()) {
            for (; !type.getModule().isNamed(); type = type.getSuperclass()) {
                read(type, object, parts);
            }
        } else if (object instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (object instanceof Map<?, ?> map) {
            parts.addAll(map.values());
        } else if (object instanceof AtomicReference<?> reference) {
            parts.add(reference.get());
        } else if (object instanceof Number || object instanceof CharSequence || object instanceof AtomicBoolean) {
            parts.add(object.toString());
        }
        return parts;
    }

    /** Without an object, it reads the static fields. */
    private void read(Class<?> type, Object object, List<Object> parts) {
        try {
            for (Field field : fields.computeIfAbsent(type, StaticState::watchedFields)) {
                if (Modifier.isStatic(field.getModifiers()) == (object == null)) {
                    parts.add(field.get(object));
                }
            }
        } catch (IllegalAccessException | LinkageError unreadable) {
            parts.add(null);
        }
    }

    private static List<Field> watchedFields(Class<?> type) {
        List<Field> watched = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            String name = field.getName().toLowerCase(Locale.ROOT);
            if (CACHE_WORDS.stream().noneMatch(name::contains) && field.trySetAccessible()) {
                watched.add(field);
            }
        }
        return watched;
    }
}
