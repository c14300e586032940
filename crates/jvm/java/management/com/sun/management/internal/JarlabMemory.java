package com.sun.management.internal;

import com.sun.management.GcInfo;
import com.sun.management.VMOption;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Map;

/** The beans of the machine's two pools of memory and their managers, and the options that describe that memory. */
final class JarlabMemory {
    private static final long NO_THRESHOLD = -1;
    private static final MemoryPoolMXBean HEAP = newPool("Objects", true, NO_THRESHOLD, NO_THRESHOLD);
    private static final MemoryPoolMXBean CONSTANTS = newPool("Constants", false, NO_THRESHOLD, NO_THRESHOLD);
    private static final GarbageCollectorExtImpl COLLECTOR = new GarbageCollectorExtImpl("MarkCompact");
    private static final MemoryManagerMXBean LINKER = newManager("Linker");

    private static Thread notifier;

    private JarlabMemory() {}

    static MemoryPoolMXBean[] pools() {
        return new MemoryPoolMXBean[] {HEAP, CONSTANTS};
    }

    static MemoryManagerMXBean[] managers() {
        return new MemoryManagerMXBean[] {COLLECTOR, LINKER};
    }

    static MemoryPoolMXBean[] poolsOf(Object manager) {
        return new MemoryPoolMXBean[] {manager == COLLECTOR ? HEAP : CONSTANTS};
    }

    static MemoryManagerMXBean[] managersOf(Object pool) {
        return new MemoryManagerMXBean[] {pool == HEAP ? COLLECTOR : LINKER};
    }

    static MemoryUsage usage(long used, long committed, long most) {
        return new MemoryUsage(0, used, Math.max(used, committed), Math.max(used, most));
    }

    /** Null before the first. */
    static GcInfo lastCollection(GcInfoBuilder builder) {
        long[] it = describeLastCollection();
        if (it[0] == 0) {
            return null;
        }
        MemoryUsage heap = HEAP.getUsage();
        MemoryUsage[] before = {usage(it[3], heap.getCommitted(), heap.getMax()), CONSTANTS.getUsage()};
        MemoryUsage[] after = {usage(it[4], heap.getCommitted(), heap.getMax()), before[1]};
        GcInfo info = (GcInfo) allocate(GcInfo.class);
        construct(info, builder, it[0], it[1], it[2], before, after, new Object[0]);
        return info;
    }

    /** The thread stays once it is started, and the collector's bean drops what nobody listens to. */
    static synchronized void startNotifying() {
        if (notifier != null) {
            return;
        }
        long earlier = COLLECTOR.getCollectionCount();
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        notifier = new Thread(system, () -> notifyAfter(earlier), "Notification Thread", 0, false);
        notifier.setDaemon(true);
        notifier.start();
    }

    private static void notifyAfter(long collection) {
        while (true) {
            awaitCollectionAfter(collection);
            GcInfo info = COLLECTOR.getLastGcInfo();
            collection = info.getId();
            COLLECTOR.createGCNotification(System.currentTimeMillis(), COLLECTOR.getName(), "end of major GC", "Allocation Failure or System.gc()", info);
        }
    }

    /** Those of HotSpot's options that libraries read to work out sizes. Any other does not exist. */
    static Map<String, Object> options() {
        return Map.of("MaxHeapSize", Runtime.getRuntime().maxMemory(), "ObjectAlignmentInBytes", 8L, "UseCompressedOops", true);
    }

    static Flag option(String name) {
        Object value = options().get(name);
        return value == null ? null : new Flag(name, value, false, false, VMOption.Origin.DEFAULT);
    }

    static List<Flag> allOptions() {
        return options().keySet().stream().sorted().map(JarlabMemory::option).toList();
    }

    /** Its number, its start and end in milliseconds, and the bytes in use before and after. */
    private static native long[] describeLastCollection();
    private static native void awaitCollectionAfter(long collection);

    // These only lead to what Java code may not call.
    private static native MemoryPoolMXBean newPool(String name, boolean isHeap, long threshold, long collectionThreshold);
    private static native MemoryManagerMXBean newManager(String name);
    static native Object allocate(Class<?> type);
    private static native void construct(GcInfo info, GcInfoBuilder builder, long id, long start, long end, MemoryUsage[] before, MemoryUsage[] after, Object[] attributes);
}
