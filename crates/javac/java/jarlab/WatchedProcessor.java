package jarlab;

import com.sun.tools.javac.processing.JavacMessager;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.annotation.processing.Completion;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** Tells the host while a processor runs, so that it knows which one to do without if the job breaks off. */
final class WatchedProcessor implements Processor {
    private final String name;
    private final Processor processor;
    private JavacMessager messager;

    WatchedProcessor(String name, ClassLoader loader) {
        this.name = name;
        processor = watch(() -> {
            var constructor = loader.loadClass(name).getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Processor) constructor.newInstance();
        });
    }

    /** Whether the sources may have one of its annotations. */
    boolean isNeeded() {
        List<String> question = new ArrayList<>(List.of("needs", name));
        try {
            question.addAll(processor.getSupportedAnnotationTypes());
        } catch (RuntimeException | LinkageError uninitialised) {
            return true;
        }
        return Host.call(question.toArray(new String[0])).length > 0;
    }

    private <T> T watch(Callable<T> work) {
        int errors = errors();
        Host.call("entering", name);
        T result;
        try {
            result = work.call();
        } catch (Throwable failure) {
            Throwable cause = failure;
            for (int depth = 0; depth < 10 && cause.getCause() != null; depth++) {
                cause = cause.getCause();
            }
            Host.call("threw", cause.toString());
            throw new IllegalStateException(failure);
        }
        Host.call(errors() > errors ? "complained" : "left");
        return result;
    }

    private int errors() {
        return messager == null ? 0 : messager.errorCount();
    }

    @Override
    public void init(ProcessingEnvironment environment) {
        messager = (JavacMessager) environment.getMessager();
        watch(() -> {
            processor.init(environment);
            return null;
        });
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return watch(() -> processor.process(annotations, round));
    }

    @Override
    public Set<String> getSupportedOptions() {
        return watch(processor::getSupportedOptions);
    }

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return watch(processor::getSupportedAnnotationTypes);
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return watch(processor::getSupportedSourceVersion);
    }

    @Override
    public Iterable<? extends Completion> getCompletions(
            Element element, AnnotationMirror annotation, ExecutableElement member, String text) {
        return List.of();
    }
}
