package java.lang;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Starts Java agents and passes class files through their transformers, as {@code java.lang.instrument} specifies. */
final class JarlabAgents {
    private static final String SUFFIX = ".class";

    /** The {@code InstrumentationImpl} of each. This module cannot name that class. */
    private static final List<Object> AGENTS = new CopyOnWriteArrayList<>();
    private static final List<JarFile> BOOT_PATH = new ArrayList<>();
    /** What a retransformation starts from, where that is not the file from which the class was defined. */
    private static final Map<Class<?>, byte[]> BASES = Collections.synchronizedMap(new IdentityHashMap<>());
    /** A transformer does not see the classes that are loaded for it, or it would need them before they exist. */
    private static final ThreadLocal<Boolean> IS_TRANSFORMING = new ThreadLocal<>();

    private JarlabAgents() {}

    static void load(Object agent, String path, String options) throws IOException {
        Attributes attributes;
        try (JarFile jar = new JarFile(path)) {
            Manifest manifest = jar.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        }
        String name = attributes.getValue("Agent-Class");
        if (name == null) {
            throw new IOException("Agent JAR not found or no Agent-Class attribute");
        }
        String bootPath = attributes.getValue("Boot-Class-Path");
        for (String entry : bootPath == null ? new String[0] : bootPath.trim().split(" +")) {
            File file = new File(new File(path).toURI().resolve(entry));
            if (file.isFile()) {
                appendToBootPath(file.getPath());
            }
        }
        appendToSystemPath(path);
        construct(agent, isSet(attributes, "Can-Retransform-Classes"), isSet(attributes, "Can-Redefine-Classes"));
        AGENTS.add(agent);
        start(agent, name.trim(), options);
    }

    private static boolean isSet(Attributes attributes, String name) {
        return Boolean.parseBoolean(String.valueOf(attributes.getValue(name)).trim());
    }

    static void appendToSystemPath(String path) {
        appendToClassPath(jdk.internal.loader.ClassLoaders.appClassLoader(), path);
    }

    static synchronized void appendToBootPath(String path) throws IOException {
        JarFile jar = new JarFile(path);
        List<String> names = new ArrayList<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName();
            if (name.endsWith(SUFFIX)) {
                names.add(name.substring(0, name.length() - SUFFIX.length()));
            }
        }
        BOOT_PATH.add(jar);
        offerToBootLoader(names.toArray(new String[0]));
    }

    /** For a name, with slashes, that was offered to the boot loader. */
    static synchronized void loadFromBootPath(String name) throws IOException {
        for (JarFile jar : BOOT_PATH) {
            JarEntry entry = jar.getJarEntry(name.concat(SUFFIX));
            if (entry != null && !isInBootLoader(name)) {
                try (InputStream input = jar.getInputStream(entry)) {
                    define(null, name, input.readAllBytes(), null);
                }
            }
        }
    }

    static Class<?> define(ClassLoader loader, String name, byte[] file, ProtectionDomain domain) {
        String internalName = name == null ? null : name.replace('.', '/');
        Module module = moduleOf(loader, internalName);
        byte[] base = transform(module, loader, internalName, null, domain, file, false);
        byte[] result = transform(module, loader, internalName, null, domain, base, true);
        Class<?> type = defineTransformed(loader, name, result, domain, result != file);
        if (result != base) {
            BASES.put(type, base);
        }
        return type;
    }

    static void retransform(Class<?>[] classes) {
        byte[][] files = new byte[classes.length][];
        for (int index = 0; index < classes.length; index++) {
            byte[] base = BASES.get(classes[index]);
            files[index] = transform(classes[index], base == null ? fileOf(classes[index]) : base.clone(), true);
        }
        install(classes, files);
    }

    static void redefine(Object[] definitions) {
        Class<?>[] classes = new Class<?>[definitions.length];
        byte[][] bases = new byte[classes.length][];
        byte[][] files = new byte[classes.length][];
        for (int index = 0; index < classes.length; index++) {
            classes[index] = classIn(definitions[index]);
            bases[index] = transform(classes[index], fileIn(definitions[index]).clone(), false);
            files[index] = transform(classes[index], bases[index].clone(), true);
        }
        install(classes, files);
        for (int index = 0; index < classes.length; index++) {
            BASES.put(classes[index], bases[index]);
        }
    }

    private static byte[] transform(Class<?> type, byte[] file, boolean byRetransformers) {
        String name = type.getName().replace('.', '/');
        return transform(type.getModule(), type.getClassLoader(), name, type, type.getProtectionDomain(), file, byRetransformers);
    }

    /** Gives {@code file} itself if no transformer changed it. */
    private static byte[] transform(
            Module module, ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file, boolean byRetransformers) {
        if (IS_TRANSFORMING.get() != null) {
            return file;
        }
        IS_TRANSFORMING.set(true);
        try {
            byte[] result = file;
            for (Object agent : AGENTS) {
                byte[] changed = callTransformers(agent, module, loader, name, type, domain, result, byRetransformers);
                result = changed == null ? result : changed;
            }
            if (result != file && module != null && module.isNamed()) {
                jdk.internal.module.Modules.transformedByAgent(module);
            }
            return result;
        } finally {
            IS_TRANSFORMING.remove();
        }
    }

    private static native void construct(Object agent, boolean canRetransform, boolean canRedefine);
    private static native void start(Object agent, String className, String options);
    private static native byte[] callTransformers(
            Object agent, Module module, ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file, boolean byRetransformers);
    private static native void appendToClassPath(ClassLoader loader, String path);
    private static native void offerToBootLoader(String[] names);
    private static native boolean isInBootLoader(String name);
    /** Null for an unnamed one. */
    private static native Module moduleOf(ClassLoader loader, String name);
    private static native byte[] fileOf(Class<?> type);
    private static native Class<?> classIn(Object definition);
    private static native byte[] fileIn(Object definition);
    private static native Class<?> defineTransformed(ClassLoader loader, String name, byte[] file, ProtectionDomain domain, boolean isChanged);
    private static native void install(Class<?>[] classes, byte[][] files);
}
