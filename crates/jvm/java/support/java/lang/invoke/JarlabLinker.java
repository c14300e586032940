package java.lang.invoke;

/** Has the library link a constant or a call site, and leaves the result under a key for the virtual machine. */
final class JarlabLinker {
    private JarlabLinker() {}

    static void linkType(long key, Class<?> result, Class<?>[] parameters) {
        record(key, MethodHandleNatives.findMethodHandleType(result, parameters));
    }

    static void linkHandle(long key, Class<?> caller, Class<?> owner, String name, Object type, int kind) {
        record(key, MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type));
    }

    static void linkConstant(long key, Class<?> caller, Object bootstrap, String name, Object type, Object[] arguments) {
        record(key, MethodHandleNatives.linkDynamicConstant(caller, bootstrap, name, type, packed(arguments)));
    }

    static void linkCallSite(long key, Class<?> caller, Object bootstrap, String name, Object type, Object[] arguments) {
        Object[] appendix = new Object[1];
        MemberName invoker = MethodHandleNatives.linkCallSite(caller, bootstrap, name, type, packed(arguments), appendix);
        record(key, new Object[] {appendix[0], invoker});
    }

    static void linkMethod(long key, Class<?> caller, Class<?> owner, String name, Object type) {
        Object[] appendix = new Object[1];
        int kind = MethodHandleNatives.Constants.REF_invokeVirtual;
        MemberName invoker = MethodHandleNatives.linkMethod(caller, kind, owner, name, type, appendix);
        record(key, new Object[] {appendix[0], invoker});
    }

    /** The library takes no array for fewer than two arguments. */
    private static Object packed(Object[] arguments) {
        if (arguments.length == 0) {
            return null;
        }
        boolean standsAlone = arguments.length == 1 && arguments[0] != null && !arguments[0].getClass().isArray();
        return standsAlone ? arguments[0] : arguments;
    }

    private static native void record(long key, Object value);
}
