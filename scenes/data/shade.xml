<!-- Invented values in the Klems format: a pale fabric that lets some light straight through. -->
<WindowElement><Optical>
    <Layer>
        <DataDefinition>
            <IncidentDataStructure>Columns</IncidentDataStructure>
            <AngleBasis>
                <AngleBasisBlock><nPhis>1</nPhis><ThetaBounds><UpperTheta>20</UpperTheta></ThetaBounds></AngleBasisBlock>
                <AngleBasisBlock><nPhis>8</nPhis><ThetaBounds><UpperTheta>90</UpperTheta></ThetaBounds></AngleBasisBlock>
            </AngleBasis>
        </DataDefinition>
        <WavelengthData>
            <Wavelength>Visible</Wavelength>
            <WavelengthDataBlock>
                <WavelengthDataDirection>Reflection Back</WavelengthDataDirection>
                <ScatteringData>
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                    0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12 0.12
                </ScatteringData>
            </WavelengthDataBlock>
        </WavelengthData>
        <WavelengthData>
            <Wavelength>Visible</Wavelength>
            <WavelengthDataBlock>
                <WavelengthDataDirection>Transmission Back</WavelengthDataDirection>
                <ScatteringData>
                    0.95 0.04 0.04 0.04 0.04 0.04 0.04 0.04 0.04
                    0.04 0.95 0.04 0.04 0.04 0.04 0.04 0.04 0.04
                    0.04 0.04 0.95 0.04 0.04 0.04 0.04 0.04 0.04
                    0.04 0.04 0.04 0.95 0.04 0.04 0.04 0.04 0.04
                    0.04 0.04 0.04 0.04 0.95 0.04 0.04 0.04 0.04
                    0.04 0.04 0.04 0.04 0.04 0.95 0.04 0.04 0.04
                    0.04 0.04 0.04 0.04 0.04 0.04 0.95 0.04 0.04
                    0.04 0.04 0.04 0.04 0.04 0.04 0.04 0.95 0.04
                    0.04 0.04 0.04 0.04 0.04 0.04 0.04 0.04 0.95
                </ScatteringData>
            </WavelengthDataBlock>
        </WavelengthData>
    </Layer>
</Optical></WindowElement>
