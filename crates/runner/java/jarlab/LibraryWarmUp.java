package jarlab;

import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.text.DateFormatSymbols;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.function.IntSupplier;

/** Uses libraries that are slow to start before the checkpoint, so that they start once for all test classes and mutants. */
final class LibraryWarmUp {
    private LibraryWarmUp() {}

    /** An interface, since a mock of a class would change {@code Object} for the tests that mock nothing. */
    public interface Subject extends IntSupplier {
        default String describe(int detail) {
            return "";
        }
    }

    /** Passes over the words that name no topic. */
    static void run(List<String> topics) {
        for (String topic : topics) {
            try {
                switch (topic) {
                    case "decimals" -> BigDecimal.TEN.toString();
                    case "number-formats" -> NumberFormat.getCurrencyInstance(Locale.getDefault()).format(1);
                    case "zone-names" -> DateFormatSymbols.getInstance(Locale.getDefault()).getZoneStrings();
                    case "mockito" -> mock();
                    case "assertj" -> assertFluently();
                    default -> {}
                }
            } catch (ReflectiveOperationException | LinkageError | ServiceConfigurationError | RuntimeException unusable) {
                // The first test that uses the library meets the same failure, and reports it.
            }
        }
    }

    private static void mock() throws ReflectiveOperationException {
        Class<?> mockito = Class.forName("org.mockito.Mockito");
        Subject subject = (Subject) mockito.getMethod("mock", Class.class).invoke(null, Subject.class);
        subject.describe(0);
        ((Subject) mockito.getMethod("verify", Object.class).invoke(null, subject)).describe(0);
        mockito.getMethod("validateMockitoUsage").invoke(null);
    }

    /** Looking a method up in {@code Assertions} would load every kind of assertion. */
    private static void assertFluently() throws ReflectiveOperationException {
        Class.forName("org.assertj.core.api.Assertions");
        Class<?> kind = Class.forName("org.assertj.core.api.ObjectAssert");
        Object assertion = kind.getConstructor(Object.class).newInstance("warm");
        try {
            kind.getMethod("isEqualTo", Object.class).invoke(assertion, "cold");
        } catch (InvocationTargetException failure) {
            // Most mutants end in such a failure, whose message takes many classes to make.
        }
    }
}
