package library.catalogue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest {
    private final Catalogue catalogue = new Catalogue();
    private final Book tides = new Book("Tides", "Oceans", 200);

    @Test
    void findsACopyByItsBarcode() {
        Copy copy = catalogue.acquire(tides, "B1");
        assertSame(copy, catalogue.find("B1"));
    }

    @Test
    void refusesABarcodeThatIsInUse() {
        catalogue.acquire(tides, "B1");
        assertThrows(IllegalArgumentException.class, () -> catalogue.acquire(tides, "B1"));
    }

    @Test
    void reportsAnUnknownBarcode() {
        assertThrows(NoSuchElementException.class, () -> catalogue.find("B9"));
    }

    @Nested
    class Search {
        private final Book oceans = new Book("Warm Oceans", "Climate", 340);

        @BeforeEach
        void stock() {
            catalogue.acquire(tides, "B1");
            catalogue.acquire(tides, "B2");
            catalogue.acquire(oceans, "B3");
        }

        @ParameterizedTest
        @ValueSource(strings = {"Tides", "tides", "TIDES", "ide"})
        void findsAWorkOnceByItsTitle(String query) {
            assertEquals(List.of(tides), catalogue.search(query));
        }

        @Test
        void findsAWorkByItsSubject() {
            assertEquals(List.of(oceans), catalogue.search("climate"));
        }

        @Test
        void putsTitlesBeforeSubjects() {
            assertEquals(List.of(oceans, tides), catalogue.search("oceans"));
        }

        @Test
        void mayFindNothing() {
            assertEquals(List.of(), catalogue.search("deserts"));
        }
    }
}
