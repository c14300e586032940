package library.catalogue;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Everything the library owns, by barcode. */
public final class Catalogue {
    private final Map<String, Copy> copies = new LinkedHashMap<>();

    public Copy acquire(Work work, String barcode) {
        if (copies.containsKey(barcode)) {
            throw new IllegalArgumentException("Barcode " + barcode + " is in use");
        }
        Copy copy = work.addCopy(barcode);
        copies.put(barcode, copy);
        return copy;
    }

    public Copy find(String barcode) {
        Copy copy = copies.get(barcode);
        if (copy == null) {
            throw new NoSuchElementException("No copy has barcode " + barcode);
        }
        return copy;
    }

    /** The works that match, best first. */
    public List<Work> search(String query) {
        Comparator<Work> byRelevance = Comparator.comparingInt(work -> work.relevance(query));
        return copies.values().stream()
                .map(Copy::work)
                .distinct()
                .filter(work -> work.relevance(query) > 0)
                .sorted(byRelevance.reversed().thenComparing(Work::title))
                .toList();
    }
}
