package com.sun.management.internal;

import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Objects;

/** Builds {@link ThreadInfo} from what the machine notes about a thread at one moment. */
final class JarlabThreads {
    private JarlabThreads() {}

    /** A negative depth has no limit. */
    static void describe(long[] ids, int depth, ThreadInfo[] infos) {
        System.arraycopy(dump(ids, false, false, depth), 0, infos, 0, ids.length);
    }

    /** Null stands for all threads. An id that no living platform thread has gives null. */
    static ThreadInfo[] dump(long[] ids, boolean withMonitors, boolean withSynchronizers, int depth) {
        Object[][] snapshots = snapshots(ids, withMonitors, withSynchronizers, depth != 0);
        ThreadInfo[] infos = new ThreadInfo[snapshots.length];
        for (int i = 0; i < infos.length; i++) {
            infos[i] = snapshots[i] == null ? null : infoOf(snapshots[i], depth < 0 ? Integer.MAX_VALUE : depth);
        }
        return infos;
    }

    private static ThreadInfo infoOf(Object[] snapshot, int depth) {
        long[] numbers = (long[]) snapshot[3];
        StackTraceElement[] trace = Arrays.stream(Objects.requireNonNullElse((StackTraceElement[]) snapshot[4], new StackTraceElement[0]))
                .dropWhile(frame -> frame.getClassName().equals(JarlabThreads.class.getName()))
                .limit(depth)
                .toArray(StackTraceElement[]::new);
        Object[] monitors = (Object[]) snapshot[5];
        // The machine does not note in which frame a monitor was entered.
        int[] frames = new int[monitors.length];
        Arrays.fill(frames, -1);
        ThreadInfo info = (ThreadInfo) JarlabMemory.allocate(ThreadInfo.class);
        construct(info, new Object[] {snapshot[0], snapshot[1], snapshot[2], trace, monitors, frames, snapshot[6]}, numbers);
        return info;
    }

    /** Each has the thread, the lock that it waits for, that lock's owner, its numbers, its trace, and the monitors and synchronizers that it holds. */
    private static native Object[][] snapshots(long[] ids, boolean withMonitors, boolean withSynchronizers, boolean withTraces);

    /** Leads to the private constructor, with its references and its numbers. */
    private static native void construct(ThreadInfo info, Object[] references, long[] numbers);
}
