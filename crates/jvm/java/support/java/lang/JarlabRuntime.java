package java.lang;

import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * The parts of the virtual machine that call Java code and catch its exceptions. Written in Java, their
 * progress is in the guest's frames, where a checkpoint finds it. Stack traces leave this class out.
 */
final class JarlabRuntime {
    private JarlabRuntime() {}

    /** The bottom frame of the main thread. */
    static void boot(String mainClass, String[] arguments) {
        try {
            startLibrary();
            Class<?> type = Class.forName(mainClass, true, ClassLoader.getSystemClassLoader());
            Method main = jdk.internal.misc.MethodFinder.findMainMethod(type);
            if (main == null) {
                throw new NoSuchMethodError(mainClass.concat(".main"));
            }
            callMain(type, main, arguments);
        } catch (Throwable failure) {
            Thread.currentThread().dispatchUncaughtException(failure);
        }
        exitThread(Thread.currentThread());
    }

    private static void callMain(Class<?> type, Method main, String[] arguments) throws Throwable {
        Object receiver = null;
        if (!java.lang.reflect.Modifier.isStatic(main.getModifiers())) {
            receiver = allocate(type);
            callForNothing(type.getDeclaredConstructor(), receiver, null);
        }
        callForNothing(main, receiver, main.getParameterCount() == 0 ? null : new Object[] {arguments});
    }

    private static void startLibrary() {
        ensureInitialized(String.class);
        ensureInitialized(System.class);
        ensureInitialized(Class.class);
        ensureInitialized(ThreadGroup.class);
        ThreadGroup system = (ThreadGroup) allocate(ThreadGroup.class);
        constructSystemGroup(system);
        ThreadGroup group = new ThreadGroup(system, "main", Thread.MAX_PRIORITY, false);
        constructThread(Thread.currentThread(), group, "main");
        markRunning();
        ensureInitialized(Module.class);
        ensureInitialized(Method.class);
        ensureInitialized(java.lang.ref.Reference.class);
        initPhase1();
        if (initPhase2() != 0) {
            throw new InternalError("The module system did not start");
        }
        initPhase3();
        if (opensWholeLibrary()) {
            for (Module module : ModuleLayer.boot().modules()) {
                for (String name : module.getPackages()) {
                    module.implAddOpensToAllUnnamed(name);
                }
            }
        }
    }

    /** The bottom frame of every other thread. */
    static void runThread(Thread thread) {
        try {
            try {
                thread.run();
            } catch (JarlabAbort abort) {
                // The host knows why.
            } catch (Throwable failure) {
                thread.dispatchUncaughtException(failure);
            }
        } finally {
            exitThread(thread);
        }
    }

    static void raise(Class<?> type, String message, int number) throws Throwable {
        ensureInitialized(type);
        Throwable exception = (Throwable) allocate(type);
        constructException(exception, message, number);
        throw exception;
    }

    static void loadClass(ClassLoader loader, String name, boolean asError) throws ClassNotFoundException {
        try {
            if (!recordClass(loader, name, loader.loadClass(name))) {
                throw new ClassNotFoundException(name);
            }
        } catch (ClassNotFoundException missing) {
            if (!asError) {
                throw missing;
            }
            NoClassDefFoundError error = new NoClassDefFoundError(name.replace('.', '/'));
            error.initCause(missing);
            throw error;
        }
    }

    static void initialize(Class<?> type) {
        if (!beginInitialization(type)) {
            return;
        }
        try {
            for (Class<?> first : initializedFirst(type)) {
                ensureInitialized(first);
            }
            runInitializer(type);
        } catch (Throwable failure) {
            endInitialization(type, failure);
            throw failure instanceof Error error ? error : new ExceptionInInitializerError(failure);
        }
        endInitialization(type, null);
    }

    static Class<?> initialized(Class<?> type) {
        ensureInitialized(type);
        return type;
    }

    static void reportFailedClass(Class<?> type, Throwable failure) {
        NoClassDefFoundError error = new NoClassDefFoundError("Could not initialize class ".concat(type.getName()));
        error.initCause(new ExceptionInInitializerError(failure));
        throw error;
    }

    /** {@code result} is the first letter of the return type's descriptor. */
    static Object invoke(Executable method, Object receiver, Object[] arguments, char result)
            throws InvocationTargetException {
        try {
            return switch (result) {
                case 'V' -> {
                    callForNothing(method, receiver, arguments);
                    yield null;
                }
                case 'Z' -> Boolean.valueOf(callForInt(method, receiver, arguments) != 0);
                case 'B' -> Byte.valueOf((byte) callForInt(method, receiver, arguments));
                case 'C' -> Character.valueOf((char) callForInt(method, receiver, arguments));
                case 'S' -> Short.valueOf((short) callForInt(method, receiver, arguments));
                case 'I' -> Integer.valueOf(callForInt(method, receiver, arguments));
                case 'J' -> Long.valueOf(callForLong(method, receiver, arguments));
                case 'F' -> Float.valueOf(Float.intBitsToFloat(callForInt(method, receiver, arguments)));
                case 'D' -> Double.valueOf(Double.longBitsToDouble(callForLong(method, receiver, arguments)));
                default -> callForObject(method, receiver, arguments);
            };
        } catch (Throwable failure) {
            throw new InvocationTargetException(failure);
        }
    }

    static Object construct(Executable constructor, Object object, Object[] arguments)
            throws InvocationTargetException {
        invoke(constructor, object, arguments, 'V');
        return object;
    }

    private static native boolean opensWholeLibrary();

    // Most of these only lead to methods that Java code may not call.
    private static native void initPhase1();
    private static native int initPhase2();
    private static native void initPhase3();
    private static native void constructSystemGroup(ThreadGroup group);
    private static native void constructThread(Thread thread, ThreadGroup group, String name);
    private static native void markRunning();
    private static native void exitThread(Thread thread);
    private static native Object allocate(Class<?> type);
    private static native void constructException(Throwable exception, String message, int number);
    private static native boolean recordClass(ClassLoader loader, String name, Class<?> type);

    private static native void ensureInitialized(Class<?> type);
    private static native boolean beginInitialization(Class<?> type);
    private static native Class<?>[] initializedFirst(Class<?> type);
    private static native void runInitializer(Class<?> type);
    private static native void endInitialization(Class<?> type, Throwable failure);

    private static native void callForNothing(Executable method, Object receiver, Object[] arguments);
    private static native int callForInt(Executable method, Object receiver, Object[] arguments);
    private static native long callForLong(Executable method, Object receiver, Object[] arguments);
    private static native Object callForObject(Executable method, Object receiver, Object[] arguments);
}
