package jarlab;

import java.util.function.IntSupplier;

/** Makes a first mock before the checkpoint, so that Byte Buddy starts once for all test classes and mutants. */
final class MockWarmUp {
    private MockWarmUp() {}

    /** An interface, since a mock of a class would change {@code Object} for the tests that mock nothing. */
    public interface Subject extends IntSupplier {
        default String describe(int detail) {
            return "";
        }
    }

    static void run() {
        try {
            Class<?> mockito = Class.forName("org.mockito.Mockito");
            Subject subject = (Subject) mockito.getMethod("mock", Class.class).invoke(null, Subject.class);
            subject.describe(0);
            ((Subject) mockito.getMethod("verify", Object.class).invoke(null, subject)).describe(0);
            mockito.getMethod("validateMockitoUsage").invoke(null);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unusable) {
            // The first test that mocks meets the same failure, and reports it.
        }
    }
}
