package jarlab;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/**
 * What is left of a class that has been started again. The platform cannot filter a method's invocations, which
 * do not exist until it runs, but it can select them by number.
 */
final class Resumption {
    private static final int INVOCATIONS_AT_A_TIME = 100;

    /** Spock's word for an invocation. Its numbers have no sign before them. */
    private static final String ITERATION = "iteration";

    private final List<UniqueId> done = new ArrayList<>();

    Resumption(List<String> places) {
        for (String place : places) {
            if (place.startsWith("[")) {
                done.add(UniqueId.parse(place));
            }
        }
    }

    static boolean isInvocation(UniqueId.Segment segment) {
        return segment.getValue().startsWith("#") || segment.getType().equals(ITERATION);
    }

    /** Whether the method, or the template that it is in, has had its turn. */
    boolean hasBegun(UniqueId method) {
        for (UniqueId test : done) {
            while (test.getSegments().stream().anyMatch(Resumption::isInvocation)) {
                test = test.removeLastSegment();
            }
            if (method.hasPrefix(test)) {
                return true;
            }
        }
        return false;
    }

    /** Runs the invocations that follow the last test that was done. */
    void runLaterInvocations(Consumer<List<DiscoverySelector>> run, Predicate<UniqueId> hasRun) {
        UniqueId level = done.isEmpty() ? null : done.get(done.size() - 1);
        for (; level != null && level.getSegments().size() > 1; level = level.removeLastSegment()) {
            if (!isInvocation(level.getLastSegment())) {
                continue;
            }
            int last = Integer.parseInt(level.getLastSegment().getValue().replace("#", ""));
            do {
                int first = last + 1;
                last += INVOCATIONS_AT_A_TIME;
                run.accept(siblings(level, first, last).stream().<DiscoverySelector>map(DiscoverySelectors::selectUniqueId).toList());
            } while (siblings(level, last, last).stream().anyMatch(hasRun));
        }
    }

    private static List<UniqueId> siblings(UniqueId invocation, int first, int last) {
        String own = invocation.getLastSegment().getType();
        List<String> types = own.startsWith("dynamic-") ? List.of("dynamic-test", "dynamic-container") : List.of(own);
        UniqueId parent = invocation.removeLastSegment();
        return IntStream.rangeClosed(first, last)
                .boxed()
                .flatMap(number -> types.stream().map(type -> parent.append(type, (own.equals(ITERATION) ? "" : "#") + number)))
                .toList();
    }
}
